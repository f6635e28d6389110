"""Protects the store, and moves it between homes through backups, `.dna` files and sync."""
