"""The model viewer."""
