"""Owners of buffers, textures, programs and targets, and the renderer. OpenGL 3.3 core."""

import os
import sys

import pyglet

# With Mesa's drawing switched off, as for measurements, its driver thread writes past the end of buffers.
if os.environ.get("GALLIUM_NOOP"):
    os.environ["GALLIUM_THREAD"] = "0"

# These must be set before `pyglet.gl` is imported. Checking for errors doubles the cost of each GL call.
pyglet.options.debug_gl = False
# Windows gives a core context only when asked through another. In a legacy one AMD draws nothing without attributes.
pyglet.options.shadow_window = sys.platform == "win32"
pyglet.options.dpi_scaling = "scaled"  # sizes and mouse positions are then in real pixels on every system
