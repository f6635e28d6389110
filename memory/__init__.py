"""Stores, searches and maintains memories, and holds the rules that every interface shares."""
