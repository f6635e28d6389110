"""Serves the daemon's HTTP and WebSocket endpoints."""
