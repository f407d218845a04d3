"""Spawns, zones and triggers."""
