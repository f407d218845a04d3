"""The editor's features for block maps."""
