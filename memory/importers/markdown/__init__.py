"""Cuts Markdown, reStructuredText, AsciiDoc and plain text into passages that each make sense alone."""
