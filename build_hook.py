"""Fills `helix_site/assets` with the static files that the daemon serves."""

import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BORROWED = {"admin": ("django", "contrib/admin/static/admin"), "ninja": ("ninja", "static/ninja")}


class AssetsHook(BuildHookInterface):  # type: ignore[misc, type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        root = Path(self.root)
        for name, (package, folder) in BORROWED.items():
            spec = find_spec(package)
            assert spec and spec.origin, f"{package} is a build requirement"
            shutil.copytree(
                Path(spec.origin).parent / folder,
                root / "helix_site" / "assets" / name,
                ignore=shutil.ignore_patterns("*.map", "redoc*"),
                dirs_exist_ok=True,
            )
        if version != "editable":  # In a checkout, `make` rebuilds the dashboard when its source changes.
            _build_dashboard(root / "frontend")


def _build_dashboard(folder: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit(
            "Building Helix from source needs Node.js 20 or newer, for the dashboard. Install it and retry."
        )
    if not (folder / "node_modules").exists():
        subprocess.run([npm, "ci"], cwd=folder, check=True)
    subprocess.run([npm, "run", "build"], cwd=folder, check=True)
