"""Old School RuneScape maps."""
