"""Cuts Markdown and plain text into passages that each make sense alone."""
