"""Tiles made from a folder of models or images."""
