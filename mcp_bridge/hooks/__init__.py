"""Answers the hooks that agents run: at a conversation's start, on each prompt, around tools, and as a turn ends."""
