"""The application: window, tools, panels, plugins and command line. Plugins need only what is exported here."""

from tilewright.editor.tool import Pointer, Tool

__all__ = ["Pointer", "Tool"]
