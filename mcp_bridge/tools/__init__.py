"""Implements the MCP tools."""
