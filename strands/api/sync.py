"""Serves the routes for sync channels."""

from typing import Annotated

from django.http import HttpRequest
from ninja import Field, Router, Schema

from memory.api.common import Several, TaskOut, caller_of
from memory.jobs import tasks
from strands import identity
from strands.models import Channel
from strands.sync import channels, credentials, runner
from strands.sync.channels import ChannelStatus
from strands.sync.credentials import Credentials

router = Router()

Minutes = Annotated[int, Field(ge=0, le=100_000, description="How often it runs by itself. 0: never.")]


class WithKeys(Schema):
    credentials: Credentials | None = Field(None, description="A bucket's keys. Held in memory only.")


class PlaceIn(WithKeys):
    location: str = Field(description="The full path of a folder, or s3://BUCKET/PREFIX.")
    endpoint: str = Field("", pattern=r"^(https?://[^\s@?#/]+/?)?$", description="For a bucket that is not Amazon's.")
    region: str = Field("", pattern=r"^[\w-]{0,64}$")

    def place(self) -> channels.Place:
        credentials.offer(self.location, self.credentials)
        return channels.Place(self.location, self.endpoint, self.region)


class ChannelIn(PlaceIn):
    name: str = "default"
    scopes: Several = []
    everything: bool = Field(False, description="Every scope, `global` too: for your own machines.")
    every_minutes: Minutes = 5

    def plan(self) -> channels.Plan:
        return channels.Plan(self.name, self.scopes, self.everything, self.every_minutes)


class JoinIn(ChannelIn):
    trust: str = Field("", description="The owner's fingerprint, once the user has accepted it.")


class ChannelRef(WithKeys):
    channel: str = Field("", description="May be empty while there is only one.")

    def named(self) -> str:
        channel = channels.named(self.channel)
        credentials.offer(channel.location, self.credentials)
        return channel.name


class ChannelChange(ChannelRef):
    share: Several = []
    unshare: Several = []
    every_minutes: Minutes | None = None


class MemberIn(ChannelRef):
    key: str = Field(description="A public key. To remove a member, their fingerprint or name works too.")
    name: str = ""


class SyncTask(TaskOut):
    result: list[runner.SyncRun] | None


@router.get("", response=list[ChannelStatus])
def list_channels(request: HttpRequest) -> list[ChannelStatus]:
    return channels.listed()


@router.post("/run", response=SyncTask)
def start_sync(request: HttpRequest, body: ChannelRef) -> tasks.Task:
    """Sync every channel, unless one is named."""
    if body.channel or not Channel.objects.exists():
        body.named()
    else:
        for channel in channels.listed():
            credentials.offer(channel.location, body.credentials)
    return tasks.start("sync", lambda task: runner.sync(body.channel, task.report))


@router.post("/init", response=ChannelStatus)
def create_channel(request: HttpRequest, body: ChannelIn) -> ChannelStatus:
    return channels.create(caller=caller_of(request), place=body.place(), plan=body.plan())


@router.post("/owners", response=list[identity.Author])
def find_channel_owners(request: HttpRequest, body: PlaceIn) -> list[identity.Author]:
    """List who owns a channel at this location, before joining it."""
    return channels.owners_at(body.place())


@router.post("/join", response=ChannelStatus)
def join_channel(request: HttpRequest, body: JoinIn) -> ChannelStatus:
    return channels.join(caller=caller_of(request), place=body.place(), plan=body.plan(), trust=body.trust)


@router.post("/change", response=ChannelStatus)
def change_channel(request: HttpRequest, body: ChannelChange) -> ChannelStatus:
    choices = body.dict(include={"share", "unshare", "every_minutes"})
    return channels.change(caller=caller_of(request), name=body.named(), **choices)


@router.post("/leave", response={204: None})
def leave_channel(request: HttpRequest, body: ChannelRef) -> None:
    channels.leave(body.channel)


@router.post("/members/add", response=ChannelStatus)
def add_member(request: HttpRequest, body: MemberIn) -> ChannelStatus:
    """Add a member, who can read from the next sync run on."""
    return channels.add_member(body.named(), key=body.key, member_name=body.name)


@router.post("/members/remove", response=ChannelStatus)
def remove_member(request: HttpRequest, body: MemberIn) -> ChannelStatus:
    return channels.remove_member(body.named(), member=body.key)
