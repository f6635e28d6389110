"""Checks the home, the daemon and the connected agents."""
