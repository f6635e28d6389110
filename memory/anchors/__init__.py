"""Checks memories against the code that they name. It only reads: nothing from a repository is ever run."""
