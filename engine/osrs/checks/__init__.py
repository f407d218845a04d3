"""What can be wrong with a cache's maps."""
