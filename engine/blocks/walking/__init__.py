"""A character in a block map, and where it can go."""
