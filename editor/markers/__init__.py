"""Spawns, zones and triggers, in both kinds of world."""
