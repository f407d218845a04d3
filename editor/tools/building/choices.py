"""What the building tool is set to, and its part of the tool bar."""

from enum import Enum
from typing import TypeAlias

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field
from msgspec.structs import replace

from tilewright.editor.document import Document
from tilewright.editor.shell import theme, widgets
from tilewright.engine.osrs.grid import PLANES
from tilewright.engine.osrs.tools.style import Style
from tilewright.engine.world.storage.history import Edit

Room: TypeAlias = tuple[int, int, int, int]
LARGEST_CUT = 3


class Mode(Enum):
    ROOM = "Room"
    WALL = "Wall"
    DOOR = "Door"
    WINDOW = "Window"
    PICK = "Pick"


HINTS = {
    Mode.ROOM: "Drag a house. Drag over one that you drew to add a wing. Ctrl+click picks a style.",
    Mode.WALL: "Drag a straight or diagonal wall from corner to corner. Ctrl+click picks a style.",
    Mode.DOOR: "Click a wall to put a door in it. Ctrl+click picks a style.",
    Mode.WINDOW: "Click a wall to put a window in it. Ctrl+click picks a style.",
    Mode.PICK: "Click a building or a fence to build in its style.",
}


class Choices(Struct, frozen=True):
    mode: Mode = Mode.ROOM
    storeys: int = 1
    cut: int = 0
    door: bool = True
    windows: bool = True
    roof: bool = True


class BuildState(Struct):
    """What a document remembers."""

    style: Style | None = None
    source: str = ""  # where the style is from
    houses: dict[Edit, tuple[int, tuple[Room, ...]]] = field(default_factory=dict)  # the plane and rooms of each


def draw_options(document: Document, choices: Choices) -> Choices:
    modes = [mode for mode in Mode if mode is not Mode.PICK]
    chosen = widgets.segmented(
        "mode", [mode.value for mode in modes], modes.index(choices.mode) if choices.mode in modes else -1
    )
    mode = modes[chosen] if chosen >= 0 else Mode.PICK
    imgui.same_line(spacing=2)
    if widgets.icon_button(icons.ICON_FA_EYE_DROPPER, "Pick a style (Ctrl+click)", lit=mode is Mode.PICK):
        mode = Mode.PICK
    choices = replace(choices, mode=mode)
    imgui.same_line(spacing=theme.GAP)
    with widgets.popover("House", f"{icons.ICON_FA_SLIDERS}  House") as is_open:
        return _house(document.state(BuildState), choices) if is_open else choices


def _house(state: BuildState, choices: Choices) -> Choices:
    widgets.label("Storeys")
    storeys = widgets.segmented("storeys", [str(count) for count in range(1, PLANES)], choices.storeys - 1) + 1
    widgets.label("Cut corners")
    cut = widgets.segmented("cut", ["No", *(f"By {size}" for size in range(1, LARGEST_CUT + 1))], choices.cut)
    door = imgui.checkbox("Front door", choices.door)[1]
    windows = imgui.checkbox("Windows", choices.windows)[1]
    roof = imgui.checkbox("Roof", choices.roof)[1]
    imgui.separator()
    widgets.bar_text(f"Style: {state.source or 'that of the nearest house'}", theme.DIM)
    return replace(choices, storeys=storeys, cut=cut, door=door, windows=windows, roof=roof)
