"""Connects a team's home to its Postgres database."""
