"""Worlds, their files and their geometry. Needs no window."""
