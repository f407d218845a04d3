"""The list of controls, taken from the registries."""

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.shell import keys, theme
from tilewright.editor.shell.dialogs import buttons
from tilewright.editor.toolbox import Toolbox

CAMERA = {
    "Fly": "W A S D",
    "Down, up": "Q, E",
    "Faster": "Shift",
    "Look": "Right drag, or arrows",
    "Pan": "Middle drag, or Space+drag",
    "Orbit": "Alt+drag",
    "Zoom": "Wheel, or scroll",
}


class ControlsDialog:
    title = "Controls"
    width = 720.0

    def draw(self, app: App) -> bool:
        tools = {tool.name: tool.key for tool in app.state(Toolbox).tools(app) if tool.key}
        commands = {action.name.rstrip("."): action.keys[0] for action in app.actions_for_world() if action.keys}
        entries = list((CAMERA | tools | commands).items())
        half = (len(entries) + 1) // 2
        if imgui.begin_table("controls", 4):
            for column, share in enumerate((2, 3.4, 2.6, 2)):
                imgui.table_setup_column(str(column), imgui.TableColumnFlags_.width_stretch, share)
            for line in range(half):
                for name, shortcut in entries[line::half]:
                    imgui.table_next_column()
                    imgui.text_colored(theme.DIM, name)
                    imgui.table_next_column()
                    imgui.text_unformatted(keys.shown(shortcut))
            imgui.end_table()
        return buttons(["Close"]) is not None
