"""Finds plugins, calls their `register(app)`, and takes them out again."""
