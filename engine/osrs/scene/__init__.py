"""Turns regions into meshes and light, as the game client does."""
