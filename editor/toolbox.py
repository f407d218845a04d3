"""The chosen tool and the gesture in progress. A gesture is one open edit, so it can always be taken back whole."""

from tilewright.editor.app import App
from tilewright.editor.tool import Pointer, Tool
from tilewright.engine.world.world import World

PLACES = {key: place for place, key in enumerate("1234567890")}


def in_keyboard_order(tools: list[Tool]) -> list[Tool]:
    """Those with a number come first."""
    return sorted(tools, key=lambda tool: PLACES.get(tool.key or "", len(PLACES)))


class Toolbox:
    def __init__(self) -> None:
        self.choices = 0  # how often a tool has been chosen, the one in hand included
        self._chosen: Tool | None = None
        self._gesture: tuple[Tool, World] | None = None

    @property
    def dragging(self) -> bool:
        return self._gesture is not None

    def tools(self, app: App) -> list[Tool]:
        """Those that work on the active world."""
        tools = [tool for tool in app.tools if tool.kinds is None or app.document.world.kind in tool.kinds]
        return in_keyboard_order(tools)

    def tool(self, app: App) -> Tool:
        tool = self._chosen = self._chosen or self.tools(app)[0]
        if tool in app.tools and (tool.kinds is None or app.document.world.kind in tool.kinds):
            return tool
        return self.tools(app)[0]

    def choose(self, app: App, tool: Tool) -> None:
        self.finish(app)
        self.tool(app).hover(app, None)
        app.document.world.drop_preview()
        self._chosen = tool
        self.choices += 1
        tool.activate(app)

    def choose_kind(self, app: App, kind: type[Tool]) -> None:
        self.choose(app, next(tool for tool in app.tools if isinstance(tool, kind)))

    def put_down(self, app: App) -> None:
        """Goes back to the first tool, which selects."""
        self.choose(app, self.tools(app)[0])

    def press(self, app: App, pointer: Pointer) -> None:
        self.finish(app)
        tool, world = self.tool(app), app.document.world
        world.begin_edit(tool.edit_name(app, pointer))
        self._gesture = tool, world
        tool.press(app, pointer)

    def finish(self, app: App) -> None:
        if self._gesture:
            tool, world = self._gesture
            tool.finish(app)
            self._gesture = None
            world.finish_edit()
            tool.release(app)

    def cancel(self, app: App) -> bool:
        """False if there was no gesture."""
        gesture, self._gesture = self._gesture, None
        if gesture:
            tool, world = gesture
            world.cancel_edit()
            tool.release(app)
        return gesture is not None
