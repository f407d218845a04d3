"""What the mouse does now, for the status bar."""

import re

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.commands import PAN, shown, spelled
from tilewright.editor.shell.cover import Cover
from tilewright.editor.shell.navigation import Navigation
from tilewright.editor.toolbox import Toolbox

FLYING = "{Fly forward}{Fly left}{Fly back}{Fly right} flies"
RESTING = f"{FLYING}, right drag looks, the wheel zooms. {{Controls}} lists the controls."
MOTIONS = {
    "look": f"Looking around. {FLYING}, with Shift faster.",
    "pan": "Panning.",
    "orbit": "Orbiting the point that was under the cursor.",
}


def mouse_hint(app: App) -> tuple[str, bool]:
    """Also whether it is due to something that the user is holding."""
    io, navigation, toolbox = imgui.get_io(), app.state(Navigation), app.state(Toolbox)
    if (cover := app.document.state(Cover)).draw:
        return spelled(app, cover.hint), False
    if navigation.motion:
        return spelled(app, MOTIONS[navigation.motion]), True
    hint = spelled(app, toolbox.tool(app).hint)
    if io.want_text_input or toolbox.tool(app).steers:
        return hint, False
    if not toolbox.dragging and (PAN in navigation.held or io.key_alt):
        pans = PAN in navigation.held or app.document.camera.extent is not None
        return "Drag pans." if pans else "Drag orbits the point under the cursor.", True
    held = [shown(name) for name, down in (("Ctrl", io.key_ctrl), ("Shift", io.key_shift)) if down]
    about = [part for part in re.split(r"(?<=\.) ", hint) if any(name in part for name in held)] if held else []
    text = " ".join(about) or hint
    if toolbox.dragging and "Esc" not in text:
        text += spelled(app, " {Cancel or deselect} cancels.")
    return text.strip(), bool(about)
