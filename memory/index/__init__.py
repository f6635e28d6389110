"""Maintains the keyword and vector indexes that search reads."""
