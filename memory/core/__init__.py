"""Provides the basic types and helpers that every other layer may import."""
