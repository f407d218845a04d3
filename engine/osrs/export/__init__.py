"""Regions and objects as a scene for other programs."""
