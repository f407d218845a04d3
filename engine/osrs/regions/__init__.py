"""Whole regions: reading, creating and saving them."""
