"""Holds the operations that the tools, routes and commands call."""
