"""Provides the MCP resources."""

from mcp_bridge.resources.catalog import RESOURCES, SCHEME, read_resource

__all__ = ["RESOURCES", "SCHEME", "read_resource"]
