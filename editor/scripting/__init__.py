"""Python typed at the console or run from a file. None of it needs a window."""
