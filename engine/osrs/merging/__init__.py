"""Caches and projects as diff and merge see them."""
