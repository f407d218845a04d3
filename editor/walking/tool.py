"""The tool that is in hand for as long as a walk lasts."""

from collections.abc import Callable

import esper
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.commands import PAN
from tilewright.editor.document import Document
from tilewright.editor.problems.start import aimed_place
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.navigation import KEY_LOOK, LEFT, LOOK, Navigation
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.tool import Canvas, Pointer, Tool
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.walking.osrs import OsrsWalk
from tilewright.editor.walking.walk import Choices, Controls, Walk
from tilewright.engine import TilewrightError
from tilewright.engine.names import first_few
from tilewright.engine.world.box import Index


def _block_walk(document: Document, choices: Choices, start: Index) -> Walk:
    from tilewright.editor.walking.blocks import BlockWalk

    return BlockWalk(document, choices, start)


WALKS: dict[str, Callable[[Document, Choices, Index], Walk]] = {"osrs": OsrsWalk, "blocks": _block_walk}


class WalkTool(Tool):
    name = "Walk"
    key = "F5"
    icon = icons.ICON_FA_PERSON_WALKING
    steers = True

    def __init__(self) -> None:
        self.walk: Walk | None = None
        self.previous: Tool | None = None

    @property
    def hint(self) -> str:  # type: ignore[override]
        return self.walk.hint if self.walk else ""

    def take_up(self, app: App) -> None:
        app.state(Toolbox).choose(app, self)

    def activate(self, app: App) -> None:
        """Drops the character at the cursor. Its key, pressed again, ends the walk."""
        if self.walk:
            self.cancel(app)
            return
        try:
            self.walk = WALKS[app.document.world.kind](app.document, app.state(Choices), aimed_place(app.document))
        except TilewrightError as error:
            app.notify(str(error), "warning")
            self.cancel(app)

    def cancel(self, app: App) -> bool:
        self.end()
        tools = app.state(Toolbox).tools(app)
        app.state(Toolbox).choose(app, self.previous if self.previous in tools and self.previous else tools[0])
        return True

    def end(self) -> None:
        walk, self.walk = self.walk, None
        if walk:
            walk.end()

    def switch_view(self, app: App) -> None:
        app.state(Choices).first_person ^= True

    def press(self, app: App, pointer: Pointer) -> None:
        if self.walk and (remark := self.walk.click(pointer)):
            app.notify(remark)

    def options(self, app: App) -> None:
        if self.walk:
            self.walk.options()
            if zones := self.walk.zones():
                imgui.same_line(spacing=theme.GAP)
                widgets.bar_text(f"{icons.ICON_FA_LOCATION_DOT}  In {first_few(zones, 3)}", theme.ACCENT_BRIGHT)

    def overlay(self, app: App, canvas: Canvas) -> None:
        if self.walk:
            self.walk.overlay(canvas)


class WalkSystem(esper.Processor):
    def __init__(self, app: App, tool: WalkTool) -> None:
        self.app, self.tool = app, tool
        self._button: int | None = None  # the one that is turning the camera

    def process(self, dt: float) -> None:
        app, tool = self.app, self.tool
        if (held := app.state(Toolbox).tool(app)) is not tool:
            tool.previous = held
            tool.end()
        elif tool.walk is None or tool.walk.document is not app.document:
            tool.cancel(app)
        else:
            tool.walk.advance(self._controls(tool.walk))
            app.animating |= tool.walk.busy

    def _controls(self, walk: Walk) -> Controls:
        io, viewport = imgui.get_io(), self.app.state(Viewport)
        typing = io.want_text_input or io.key_ctrl or imgui.is_popup_open("", imgui.PopupFlags_.any_popup)
        held, seconds = set() if typing else self.app.state(Navigation).held, viewport.seconds

        def axis(more: str, less: str) -> int:
            return (more in held) - (less in held)

        if self._button is not None and not imgui.is_mouse_down(self._button):
            self._button = None
        across, down = (0.0, 0.0) if self._button is None else io.mouse_delta
        self._button = next((each for each in viewport.pressed if each != LEFT or walk.looks_with_left), self._button)
        return Controls(
            seconds,
            ahead=axis("Fly forward", "Fly back"),
            aside=axis("Fly right", "Fly left"),
            yaw=across * LOOK + axis("Look right", "Look left") * KEY_LOOK * seconds,
            pitch=down * LOOK + axis("Look down", "Look up") * KEY_LOOK * seconds,
            zoom=io.mouse_wheel * viewport.hovered,
            jump=PAN in held,
            faster=io.key_shift,
        )
