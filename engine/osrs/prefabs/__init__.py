"""Pieces of an OSRS map: cutting, turning, pasting and their files."""
