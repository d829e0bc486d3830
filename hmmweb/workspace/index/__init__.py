"""The index of a whole text: `mentions` and an `outline`, tallied into entries."""
