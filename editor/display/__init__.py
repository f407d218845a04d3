"""Overlays, hiding and the look of the picture: the choices, their popover, menu items and legend."""
