"""What walking in either kind of world has in common: a figure, and a view to give back."""

import math
from dataclasses import replace
from typing import ClassVar

from msgspec import Struct

from tilewright.editor.document import Document
from tilewright.editor.naming import shortened
from tilewright.editor.tool import Canvas, Pointer
from tilewright.editor.walking.figure import IDLE, WALK, figure
from tilewright.engine.world.box import Index
from tilewright.engine.world.markers.marker import SPAWN

TURNING = 14.0  # how fast the figure comes round


class Controls(Struct, frozen=True):
    seconds: float = 0.0
    ahead: int = 0
    aside: int = 0
    yaw: float = 0.0  # radians to turn the camera by
    pitch: float = 0.0
    zoom: float = 0.0  # notches
    jump: bool = False
    faster: bool = False


class Choices(Struct):
    running: bool = True
    open_doors: bool = True
    roofs: bool = True
    first_person: bool = False


class Walk:
    hint: ClassVar[str]
    looks_with_left: ClassVar[bool] = False  # whether a left drag turns the camera too

    def __init__(self, document: Document, choices: Choices) -> None:
        """A kind calls this last, once nothing can be refused."""
        self.document, self.choices = document, choices
        self.busy = True  # whether anything is still moving
        view = document.view
        self._before = replace(document.camera), document.plane, document.shows_above, view.playing
        self._figure = document.world.spawn(figure(), animation=IDLE)
        self._facing = document.camera.yaw
        self._look: dict[str, object] = {}
        self._zones: tuple[object, Index | None, list[str]] = (), None, []
        view.playing = True

    @property
    def place(self) -> Index:
        """As a marker's `at`."""
        raise NotImplementedError

    def zones(self) -> list[str]:
        """The names of the zones and triggers that the character is in."""
        markers, place = self.document.world.markers.all, self.place
        if self._zones[0] is not markers or self._zones[1] != place:
            inside = (marker for marker in markers if marker.kind != SPAWN and marker.box.holds(place))
            self._zones = markers, place, [shortened(marker.name) for marker in inside]
        return self._zones[2]

    def advance(self, controls: Controls) -> None:
        raise NotImplementedError

    def click(self, pointer: Pointer) -> str | None:
        """May give something to tell the user."""
        return None

    def options(self) -> None: ...

    def overlay(self, canvas: Canvas) -> None: ...

    def end(self) -> None:
        document = self.document
        if not document.world.closed:
            document.view.shot.camera, plane, shows_above, document.view.playing = self._before
            document.set_planes(plane, show_above=shows_above)
            self._figure.despawn()

    def _pose(self, heading: float, seconds: float, *, moving: bool, **look: object) -> None:
        turn = (heading - self._facing + math.pi) % math.tau - math.pi
        self._facing += turn if abs(turn) < 0.01 else turn * (1 - math.exp(-TURNING * seconds))
        look |= {"rotation": self._facing / math.tau * 4, "animation": WALK if moving else IDLE}
        if look != self._look:  # or a still scene would be drawn again and again
            self._look = look
            for name, value in look.items():
                setattr(self._figure.look, name, value)
