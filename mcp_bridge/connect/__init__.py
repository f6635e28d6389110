"""Writes Helix into agents' own config files. Free of Django, so that it runs in the user's shell too."""
