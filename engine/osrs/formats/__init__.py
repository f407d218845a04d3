"""Codecs for the files inside a cache, one module each."""
