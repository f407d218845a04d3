"""The list of controls, taken from the registries."""

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.commands import CAMERA, all_commands, key_text, spelled
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import ask, buttons
from tilewright.editor.shell.key_editor import KeyEditor

CAMERA_CONTROLS = {
    "Fly": "{Fly forward} {Fly left} {Fly back} {Fly right}",
    "Down, up": "{Fly down}, {Fly up}",
    "Faster": "Shift",
    "Look": "Right drag",
    "Look by keys": "{Look left} {Look right} {Look up} {Look down}",
    "Pan": "Middle or {Pan while dragging}+drag",
    "Orbit": "Alt+drag",
    "Zoom": "Wheel or scroll",
}
COLUMN_WIDTH, MOST_COLUMNS = 300, 4
FRAME_HEIGHT = 125  # what the dialog needs beside the list


class ControlsDialog:
    title = "Controls"

    def __init__(self) -> None:
        self._columns = min(max(int(imgui.get_main_viewport().work_size.x - 40) // COLUMN_WIDTH, 1), MOST_COLUMNS)
        self.width = self._columns * COLUMN_WIDTH + 20.0

    def draw(self, app: App) -> bool:
        groups = {CAMERA: {name: spelled(app, text) for name, text in CAMERA_CONTROLS.items()}}
        for command in all_commands(app, app.document.world.kind):
            if command.source and (key := key_text(app, command)):
                groups.setdefault(command.group.partition("/")[0], {})[command.name.rstrip(".")] = key
        lines = [line for name, controls in groups.items() for line in ((name, None), *controls.items())]
        rows = -(-len(lines) // self._columns)
        room = imgui.get_main_viewport().work_size.y - FRAME_HEIGHT
        pitch = max(min(room // (rows + 1), widgets.row_height()), imgui.get_text_line_height())  # close up to fit
        imgui.begin_child("controls", (0, min((rows + 1) * pitch, room)))
        imgui.push_style_var_y(imgui.StyleVar_.item_spacing, pitch - imgui.get_text_line_height())
        imgui.push_style_var(imgui.StyleVar_.cell_padding, (14, 0))
        if imgui.begin_table("controls", self._columns):
            while lines:
                count = rows + (len(lines) > rows and lines[rows - 1][1] is None)  # never ending on a heading
                column, lines = lines[:count], lines[count:]
                imgui.table_next_column()
                for line in column:
                    _line(*line)
            imgui.end_table()
        imgui.pop_style_var(2)
        imgui.end_child()
        pressed = buttons(["Close", "Change..."], escape="Close")
        if pressed == "Change...":
            ask(app, KeyEditor())
        return pressed is not None


def _line(name: str, shortcut: str | None) -> None:
    imgui.text_colored(theme.ACCENT_BRIGHT if shortcut is None else theme.DIM, name)
    if shortcut is not None:
        imgui.same_line()
        spare = imgui.get_content_region_avail().x - imgui.calc_text_size(shortcut).x
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(spare, 0))
        imgui.text_unformatted(shortcut)
