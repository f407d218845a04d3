"""A block map as a scene for other programs, and as a Godot project."""
