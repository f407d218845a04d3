"""A world's data in chunks, and the edits that change it."""
