"""Provides transactions, plain SQL and the database backends."""
