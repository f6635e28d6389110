"""Holds what differs between a personal strand in SQLite and a team's in Postgres."""
