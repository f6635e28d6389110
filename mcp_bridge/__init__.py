"""Connects agents to the memory through MCP, hooks and REST."""
