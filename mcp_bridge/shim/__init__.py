"""Relays MCP between an agent's stdio and the daemon."""
