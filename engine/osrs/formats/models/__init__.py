"""The game's model files, in all four encodings."""
