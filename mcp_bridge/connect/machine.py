"""Finds where this system keeps things."""

import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Machine:
    platform: str
    home: Path
    environment: Mapping[str, str]

    @classmethod
    def current(cls) -> Self:
        return cls(sys.platform, Path.home(), os.environ)

    @property
    def is_windows(self) -> bool:
        return self.platform == "win32"

    def folder(self, variable: str, default: str | Path) -> Path:
        """Return the folder that a variable names, else its usual place under the home folder."""
        return Path(self.environment.get(variable) or self.home / default).expanduser().absolute()

    @property
    def dot_config(self) -> Path:
        return self.folder("XDG_CONFIG_HOME", ".config")

    @property
    def applications(self) -> Path:
        if self.is_windows:
            return self.folder("APPDATA", "AppData/Roaming")
        return self.home / "Library/Application Support" if self.platform == "darwin" else self.dot_config

    def has_program(self, name: str) -> bool:
        return bool(shutil.which(name, path=self.environment.get("PATH", "")))
