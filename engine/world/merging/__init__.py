"""Comparing two worlds, and putting the difference onto a third."""
