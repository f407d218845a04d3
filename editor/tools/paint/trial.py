"""Previews that really do the work, and say how it went."""

from collections.abc import Callable

from tilewright.editor.document import Document
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.tools.paint_patch import OUTSIDE, Painted

Work = Callable[[], Painted]


class Trial:
    def __init__(self) -> None:
        self.outcome = Painted()
        self.refusal: str | None = None
        self._inputs: object = None

    def show(self, document: Document, inputs: object, work: Work) -> None:
        """The work is done again only if its inputs differ, or something took the preview back."""
        inputs = document, document.plane, document.selection.version, inputs
        if inputs == self._inputs and (self.refusal or document.world.previewing):
            return
        self._inputs, self.outcome, self.refusal = inputs, Painted(), None
        try:
            document.world.preview(lambda: self.run(document, work))
        except TilewrightError as error:
            self.refusal = str(error)

    def run(self, document: Document, work: Work) -> None:
        outcome = work()
        if not document.selection.area:  # then the mask was what is shown
            notes = ["Stops at the edge of what is shown" if note == OUTSIDE else note for note in outcome.notes]
            outcome = Painted(outcome.tiles, tuple(notes))
        self.outcome = outcome

    def drop(self, document: Document) -> None:
        if self._inputs is not None:
            document.world.drop_preview()
        self._inputs, self.outcome, self.refusal = None, Painted(), None

    def report(self, canvas: Canvas, caption: str = "") -> None:
        if self.refusal:
            canvas.label(self.refusal, theme.ERROR)
        elif lines := [line for line in (caption, *self.outcome.notes) if line]:
            canvas.label("\n".join(lines), theme.WARNING if self.outcome.notes else theme.TEXT)
