"""Imports what the start left out while the user is doing nothing, so that its first use has no hitch."""

from contextlib import suppress
from importlib import import_module

LEFT_OUT = (
    "filelock",
    "psutil",
    "PIL.Image",
    "tilewright.editor.exchange.exporting",
    "tilewright.editor.exchange.shipping",
    "tilewright.editor.exchange.importing",
    "tilewright.editor.modelling.import_dialog",
)


class Preloader:
    def __init__(self) -> None:
        self._waiting = list(LEFT_OUT)

    def step(self) -> None:
        if self._waiting:
            with suppress(ImportError):  # whatever needs it will say so
                import_module(self._waiting.pop(0))
