"""The application: window, tools, panels, plugins and command line. Plugins need only what is exported here.

The names are imported on first use, since most commands need none of them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["App", "Canvas", "Pointer", "Tool"]

if TYPE_CHECKING:
    from tilewright.editor.app import App
    from tilewright.editor.tool import Canvas, Pointer, Tool
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{'app' if name == 'App' else 'tool'}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
