"""Words what the user is told when a name belongs to another home."""

from pathlib import Path

from helix_sdk.errors import HelixError
from mcp_bridge.connect.entries import Wiring
from mcp_bridge.connect.owner import tree_for


def taken(name: str, file: Path, wiring: Wiring, disconnect: str) -> HelixError:
    return HelixError(
        f"`{name}` in {file} leads to {_other(wiring)}. Nothing was changed.",
        "To have both, give this home another name with --name."
        f" To replace that one, first {_freeing(wiring, disconnect)}.",
        code="conflict",
    )


def not_ours(name: str, wiring: Wiring, disconnect: str) -> HelixError:
    message = f"`{name}` leads to {_other(wiring)}. Nothing was changed."
    return HelixError(message, f"To disconnect that one, {_freeing(wiring, disconnect)}.", code="conflict")


def hides(name: str, wiring: Wiring) -> HelixError:
    return HelixError(
        f"Your own `{name}` leads to {_other(wiring)}, and this entry would hide it in the project."
        " Nothing was changed.",
        "Give this home another name with --name.",
        code="conflict",
    )


def hidden(name: str, wiring: Wiring) -> str:
    return f"In this project it hides your own `{name}`, which leads to {_other(wiring)}."


def left_alone(name: str, wiring: Wiring) -> str:
    return f"`{name}` stays: it leads to {_other(wiring)}."


def _other(wiring: Wiring) -> str:
    return f"another Helix home, at {tree_for(wiring) or wiring.url}"


def _freeing(wiring: Wiring, disconnect: str) -> str:
    path = tree_for(wiring)
    return f"run `{disconnect}` with HELIX_HOME set to {path}" if path else "remove its entry from the agent's config"
