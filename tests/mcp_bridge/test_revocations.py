"""No restore gives an agent back what the owner took from it."""

from mcp_bridge import access, agents
from mcp_bridge.limits import UNLIMITED, Limits
from mcp_bridge.models import Agent
from memory.core.caller import owner
from strands import backups
from tests.support.restores import RESTORES


def issue(name):
    return agents.issue_token(caller=owner(), name=name)


def works(token):
    try:
        return bool(access.caller_from({"Authorization": f"Bearer {token}"}))
    except access.Unauthenticated:
        return False


@RESTORES
def test_a_restore_keeps_deleted_tokens_and_revoked_or_limited_agents(store, restore):
    (leaked, secret), (_, kept), (_, revoked), _ = issue("cursor"), issue("cursor"), issue("codex"), issue("cline")
    name = backups.back_up("manual").name
    agents.delete_token(leaked.pk)
    agents.set_revoked(name="codex", revoked=True)
    for limited in ("cline", "zed", "cursor"):
        agents.set_limits(caller=owner(), name=limited, limits=Limits(read_only=True))
    agents.set_limits(caller=owner(), name="cursor", limits=UNLIMITED)

    restore(store, name)

    assert [works(token) for token in (secret, revoked, kept)] == [False, False, True]
    assert set(Agent.objects.values_list("name", "revoked", "read_only")) == {
        ("cursor", False, False),
        ("codex", True, False),
        ("cline", False, True),
        ("zed", False, True),
    }


def test_an_agent_that_is_allowed_again_stays_allowed_after_a_restart(store):
    issue("codex")
    agents.set_revoked(name="codex", revoked=True)
    agents.set_revoked(name="codex", revoked=False)
    store.reopen()
    assert works(issue("codex")[1])
