"""The application: window, tools, panels, plugins and command line. Plugins need only what is exported here."""

from tilewright.editor.app import App
from tilewright.editor.tool import Canvas, Pointer, Tool

__all__ = ["App", "Canvas", "Pointer", "Tool"]
