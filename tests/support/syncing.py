"""Sets up sync channels among replicas, and looks into their files."""

from strands.opening import Source, opened
from strands.sync import channels, runner
from strands.sync.channels import Plan
from tests.support.replicas import OWNER

SHOP = Plan("team", ["project:shop"], everything=False, every_minutes=0)


def start(owner, place, *members, plan=SHOP):
    owner.use()
    channels.create(caller=OWNER, place=place, plan=plan)
    for member in members:
        admit(owner, place, member, plan)


def admit(owner, place, member, plan=SHOP):
    member.use()
    channels.join(caller=OWNER, place=place, plan=plan, trust=owner.fingerprint)
    owner.use()
    channels.add_member("", key=member.key)
    sync(owner, member, owner)


def sync(*replicas):
    """Returns the last one's round."""
    for replica in replicas:
        replica.use()
        [done] = runner.sync()
        assert not done.error
    return done


def files_of(replica, folder, pattern="*.dna"):
    return sorted(folder.glob(f"helix-sync/{replica.fingerprint.replace('-', '')}-*/{pattern}"))


def readable_by(replica, paths):
    replica.use()
    with_payloads = []
    for path in paths:
        with opened(Source(path), only_to_look=True) as strand:
            with_payloads += strand.reader.connection.execute("SELECT payload FROM revisions").fetchall()
    return repr(with_payloads)
