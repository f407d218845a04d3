"""Owners of buffers, textures, programs and targets, and the renderer. OpenGL 3.3 core."""

import pyglet

# These must be set before `pyglet.gl` is imported. Checking for errors doubles the cost of each GL call.
pyglet.options.shadow_window = False
pyglet.options.debug_gl = False
pyglet.options.dpi_scaling = "scaled"  # sizes and mouse positions are then in real pixels on every system
