"""Provides the MCP resources."""

from mcp_bridge.resources.catalog import RESOURCES, SCHEME, preview_resource, read_resource

__all__ = ["RESOURCES", "SCHEME", "preview_resource", "read_resource"]
