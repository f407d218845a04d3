"""The start screen, with the downloads and copies that it starts."""
