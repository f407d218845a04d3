"""What a tool is. Tools get plain input and change the world; they know nothing of the window or of GL."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Protocol

from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Index

if TYPE_CHECKING:
    from tilewright.editor.app import App

Colour = tuple[float, float, float, float]


@dataclass(frozen=True)
class Pointer:
    """The cursor over the viewport."""

    origin: Array  # its ray, in view space
    direction: Array
    ground: tuple[float, float] | None  # where that meets the ground of the plane being edited, in world tiles
    tile: Index | None  # the tile that shows under it
    handle: int | None  # the object that shows under it
    ctrl: bool
    shift: bool
    seconds: float  # since the last frame


class Canvas(Protocol):
    """Draws over the viewport. Points are (n, 3) in view space."""

    def line(self, points: Array, colour: Colour, width: float = 1.5) -> None: ...

    def dots(self, points: Array, colour: Colour, radius: float = 2.0) -> None: ...

    def text(self, point: Array, text: str, colour: Colour) -> None:
        """Text centred on a point."""

    def label(self, text: str, colour: Colour) -> None:
        """Text beside the cursor."""


class Tool:
    """Override what you need. From `press` to `finish` an edit is open, which makes the gesture one undo step."""

    name: ClassVar[str] = "Tool"
    key: ClassVar[str | None] = None
    icon: ClassVar[str | None] = None  # a Font Awesome 6 character
    hint: ClassVar[str] = ""  # for the status bar
    kinds: ClassVar[tuple[str, ...] | None] = None  # the kinds of world it works on; None is all
    highlights: ClassVar[bool] = False  # whether what is under the cursor lights up
    steers: ClassVar[bool] = False  # whether it takes the camera, and the keys and buttons that move it

    def edit_name(self, app: "App", pointer: Pointer) -> str:
        return self.name

    def activate(self, app: "App") -> None:
        """It has been chosen."""

    def hover(self, app: "App", pointer: Pointer | None) -> None:
        """Each frame between gestures. None when the cursor has left, or another tool is chosen."""

    def press(self, app: "App", pointer: Pointer) -> None:
        """The left button went down."""

    def drag(self, app: "App", pointer: Pointer) -> None:
        """Each frame while it is held."""

    def finish(self, app: "App") -> None:
        """The button came up. The edit is still open. A cancelled gesture skips this."""

    def release(self, app: "App") -> None:
        """The gesture is over, finished or cancelled, and its edit is closed."""

    def cancel(self, app: "App") -> bool:
        """Esc, between gestures. True if it had something half done to drop."""
        return False

    def turn(self, app: "App", steps: int) -> None:
        """R, or Shift+R for -1."""

    def options(self, app: "App") -> None:
        """Draws its ImGui widgets in the tool bar."""

    def overlay(self, app: "App", canvas: Canvas) -> None:
        """Draws over the viewport."""
