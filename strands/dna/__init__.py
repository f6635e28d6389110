"""Reads and writes the `.dna` file, as docs/strand-format.md specifies it. Nothing here knows the live store."""
