"""The library of prefabs, for every kind of world."""
