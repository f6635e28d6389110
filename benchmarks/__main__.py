"""Runs the suites: `make bench`, or `make bench ARGS="quality speed"` for some. Exits 1 if a target is missed."""

import argparse
import importlib
import os
import platform
import sys

SUITES = [
    "quality",
    "crowded",
    "buried",
    "graph",
    "documents",
    "learning",
    "redaction",
    "work",
    "trial",
    "speed",
    "release",
    "peers",
    "scale",
    "agents",
    "strands",
    "dashboard",
    "load",
    "crashes",
    "team",
]


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of: {', '.join(SUITES)}")
    names = parser.parse_args().suites or SUITES
    if unknown := set(names) - set(SUITES):
        parser.error(f"no suite called {', '.join(unknown)}")
    # The scratch stores keep their keys in files, not in the developer's keychain, and use the default settings.
    for name in [name for name in os.environ if name.startswith("HELIX_")]:
        del os.environ[name]
    os.environ.update(PYTHON_KEYRING_BACKEND="keyring.backends.null.Keyring", ORT_DISABLE_TELEMETRY="1")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    missed = False
    for name in names:
        figures = importlib.import_module(f"benchmarks.{name}").run()
        print(f"\n## {name}\n\n| Measure | Result | Target | |\n|---|---|---|---|")
        print("\n".join(figure.as_row() for figure in figures), flush=True)
        missed |= any(figure.is_missed for figure in figures)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
