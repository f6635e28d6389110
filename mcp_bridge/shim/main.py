"""Starts `helix-mcp`. Each command is imported only once it is chosen, since a hook must start quickly."""

import sys


def main() -> None:
    if sys.argv[1:2] == ["hook"]:
        from mcp_bridge.hooks import command

        command.run(sys.argv[2:])
    else:
        from mcp_bridge.shim import serving

        serving.run()
