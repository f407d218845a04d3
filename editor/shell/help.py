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
    "Look": "Right drag or arrows",
    "Pan": "Middle or Space+drag",
    "Orbit": "Alt+drag",
    "Zoom": "Wheel or scroll",
}
COLUMNS = (("Camera", "File"), ("Tools", "Edit"))  # the other groups go in a third


class ControlsDialog:
    title = "Controls"
    width = 800.0

    def draw(self, app: App) -> bool:
        groups = {"Camera": CAMERA, "Tools": {t.name: t.key for t in app.state(Toolbox).tools(app) if t.key}}
        for action in app.actions_for_world():
            if action.keys:
                groups.setdefault(action.menu or "Other", {})[action.name.rstrip(".")] = action.keys[0]
        others = [name for name in groups if not any(name in column for column in COLUMNS)]
        imgui.push_style_var(imgui.StyleVar_.cell_padding, (14, 0))
        if imgui.begin_table("controls", 3):
            for column in (*COLUMNS, others):
                imgui.table_next_column()
                for name in column:
                    _group(name, groups[name])
            imgui.end_table()
        imgui.pop_style_var()
        return buttons(["Close"]) is not None


def _group(title: str, controls: dict[str, str]) -> None:
    imgui.text_colored(theme.ACCENT_BRIGHT, title)
    for name, shortcut in controls.items():
        imgui.text_colored(theme.DIM, name)
        imgui.same_line()
        spare = imgui.get_content_region_avail().x - imgui.calc_text_size(shortcut := keys.shown(shortcut)).x
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(spare, 0))
        imgui.text_unformatted(shortcut)
    imgui.spacing()
