"""Defines the log of what Helix said to agents, and the user's verdicts on it. Both stay in this home."""

from django.db import models


class Occasion(models.TextChoices):
    BRIEFING = "briefing"
    PROMPT = "prompt"
    FILE = "file"
    COMMAND = "command"
    ERROR = "error"


class SentReply(models.Model):
    """A briefing, or a hook's reply that said something. No backup holds these."""

    class Withheld(models.TextChoices):
        NO_CAPTURE = "no-capture"
        PRIVATE = "private"
        PURGE = "purge"

    id = models.CharField(max_length=12, primary_key=True)
    at = models.DateTimeField(db_index=True)
    agent = models.CharField(max_length=64)
    by_hook = models.BooleanField(help_text="Otherwise the agent called memory_context.")
    conversation = models.CharField(max_length=12, blank=True, help_text="A hash of the agent's own id for it.")
    scope_uid = models.CharField(max_length=12, blank=True, help_text="Empty for a project with no scope yet.")
    scope_name = models.TextField(help_text="As it was then.")
    occasion = models.CharField(max_length=10, choices=Occasion, help_text="What `subject` is.")
    subject = models.TextField(blank=True, help_text="The prompt, files, command or error that it answered.")
    withheld = models.CharField(max_length=10, choices=Withheld, blank=True, help_text="Why it has no subject.")
    offers = models.JSONField(help_text="For each memory in it, by id: its `occasion` and its `cues`.")
    tokens = models.PositiveIntegerField()
    is_cut = models.BooleanField(help_text="The agent got more than `text` has room for.")
    text = models.TextField()

    class Meta:
        verbose_name_plural = "sent replies"

    def __str__(self) -> str:
        return self.id


class NotUseful(models.Model):
    """The user's verdict on one memory in one reply. It outlasts the reply, and holds no text."""

    reply_id = models.CharField(max_length=12)
    memory_id = models.CharField(max_length=12, db_index=True)
    scope_uid = models.CharField(max_length=12, help_text="Where it holds. `global` is everywhere.")
    occasion = models.CharField(max_length=10, choices=Occasion)
    cues = models.JSONField(null=True, help_text="Hashes of what brought the memory. Null if that was private.")
    at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "not useful"
        constraints = [models.UniqueConstraint(fields=["reply_id", "memory_id"], name="one_verdict_an_offer")]

    def __str__(self) -> str:
        return self.memory_id
