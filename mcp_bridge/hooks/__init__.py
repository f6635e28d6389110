"""Answers the hooks that agents run at the start of a conversation and on each prompt."""
