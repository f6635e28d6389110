"""Provides Helix's ten operations, for programs that do not speak MCP."""

from helix_sdk.client import Helix
from helix_sdk.errors import HelixError

__all__ = ["Helix", "HelixError"]
