"""Tells one home's entries and hooks from those of the other homes that an agent is connected to."""

import os
from dataclasses import dataclass
from typing import Any, Self

from platformdirs import user_data_path

from helix_sdk.home import Home
from mcp_bridge.connect import names
from mcp_bridge.connect.entries import DATABASE_VARIABLE, Wiring, wiring_of
from mcp_bridge.connect.ledger import Ledger
from mcp_bridge.connect.machine import Machine


@dataclass(frozen=True)
class Owner:
    home: Home
    is_team: bool
    ledger: Ledger

    @classmethod
    def of(cls, home: Home, machine: Machine, ledger: Ledger) -> Self:
        """Build the owner for a home. A team's home has no marker until its daemon first starts."""
        return cls(home, home.team.exists() or bool(machine.environment.get(DATABASE_VARIABLE)), ledger)

    @property
    def default_name(self) -> str:
        return names.TEAM if self.is_team else names.PERSONAL

    @property
    def usual_name(self) -> str:
        return self.ledger.name or self.default_name

    def is_at(self, path: str) -> bool:
        """Return whether this home is at a path, now or before a move.

        A copy has the same ledger, so the old place counts only once it is empty.
        """
        former = [each for each, was_team in self.ledger.homes.items() if was_team == self.is_team and is_gone(each)]
        return any(is_same(path, each) for each in (str(self.home.path), *former))

    def owns(self, name: str, wiring: Wiring) -> bool:
        if (path := tree_for(wiring)) is not None:
            return self.is_at(path)
        # Only a port to go by, which a team's daemon may have taken while the personal one was down.
        return wiring.url == self._last_url() and not (self.is_team and name == names.PERSONAL)

    def entries_in(self, servers: Any, agent: str) -> dict[str, Wiring]:
        """Return this home's entries by name.

        One that the user added under an `--agent` name of their own is not this agent's connection.
        """
        return {
            name: wiring
            for name, wiring in wirings_in(servers).items()
            if self.owns(name, wiring) and (wiring.agent in ("", agent) or name == self.default_name)
        }

    def may_inherit(self, name: str, wiring: Wiring) -> bool:
        """Return whether this home may take over the entry of a home that is gone.

        It may not if that would send a personal agent's memories to a team.
        """
        path = tree_for(wiring)
        return path is not None and is_gone(path) and (not self.is_team or name == names.TEAM)

    def _last_url(self) -> str | None:
        try:
            return f"http://127.0.0.1:{int(self.home.port.read_text())}/mcp"
        except (OSError, ValueError):
            return None


def wirings_in(servers: Any) -> dict[str, Wiring]:
    """Return the entries of every home, by name."""
    found = {name: wiring_of(entry) for name, entry in servers.items()} if isinstance(servers, dict) else {}
    return {name: wiring for name, wiring in found.items() if wiring}


def tree_for(wiring: Wiring) -> str | None:
    """Return the home that an entry leads to, or None for a URL that was entered by hand."""
    return None if wiring.url and not wiring.home else _spelled_out(wiring.home)


def is_same(path: str, other: str) -> bool:
    try:
        return len({os.path.normcase(os.path.realpath(_spelled_out(each))) for each in (path, other)}) == 1
    except ValueError:
        return False


def is_gone(path: str) -> bool:
    """Return whether a path certainly no longer exists.

    False if in doubt: the agent may expand a variable in the path, or a folder may be closed to this user.
    """
    if not os.path.isabs(path) or "${" in path or "{env:" in path:  # noqa: PTH117
        return False
    try:
        os.stat(path)  # noqa: PTH116
    except (OSError, ValueError) as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _spelled_out(path: str) -> str:
    """Expand a home's path, or return the default home for a command that names none."""
    return os.path.expanduser(path) if path else str(user_data_path("helix", appauthor=False))  # noqa: PTH111
