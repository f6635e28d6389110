"""Implements the indexes in Postgres."""
