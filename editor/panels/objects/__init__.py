"""The object browser."""
