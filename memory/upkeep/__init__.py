"""Archives faded memories and tidies the store each day."""
