"""The fields that the import, export and ship dialogs share."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.shell import widgets
from tilewright.editor.shell.dialogs import Dialogs
from tilewright.editor.shell.file_browser import FileBrowser
from tilewright.engine.exchange.format import Option

LABEL_WIDTH = 104.0


def option_fields(options: Sequence[Option], values: dict[str, Any]) -> None:
    for option in options:
        name, value = f"##{option.name}", values.get(option.name, option.default)
        widgets.label(widgets.printable(_spelled(option.name)), LABEL_WIDTH)
        if option.choices:
            choices = list(option.choices)
            labels = option.choices.values() if isinstance(option.choices, Mapping) else map(_spelled, choices)
            value = choices[
                widgets.choice(name, choices.index(value) if value in choices else 0, dict(enumerate(labels)))
            ]
        elif isinstance(option.default, bool):
            value = imgui.checkbox(name, bool(value))[1]
        elif isinstance(option.default, int):
            value = imgui.input_int(name, value)[1]
        elif isinstance(option.default, float):
            value = imgui.input_double(name, value, format="%g")[1]
        else:
            value = imgui.input_text(name, value)[1]
        values[option.name] = value
        if option.help and isinstance(option.default, bool):
            imgui.same_line()
            widgets.note(option.help.removesuffix("."))
        elif option.help and option.choices:
            imgui.set_item_tooltip(widgets.printable(option.help))
        elif option.help:  # a bare number or an empty field does not explain itself
            imgui.set_cursor_pos_x(LABEL_WIDTH + imgui.get_style().window_padding.x)
            widgets.note(f"{option.help.removesuffix('.')}.")


def path_field(label: str, text: str) -> tuple[str, bool]:
    """The text, and whether the button for browsing was pressed."""
    widgets.label(label, LABEL_WIDTH)
    imgui.set_next_item_width(-imgui.get_frame_height_with_spacing() - 4)
    text = imgui.input_text(f"##{label}", text)[1]
    imgui.same_line()
    return text, widgets.icon_button(icons.ICON_FA_FOLDER_OPEN, "Browse")


def browse_for(app: App, start: Path, choose: Callable[[Path], object], wants: Callable[[Path], bool]) -> None:
    """A place to write. The dialog that asked comes back afterwards."""
    folder = next((each for each in start.parents if os.path.isdir(each)), Path.home())  # noqa: PTH112 (never raises)
    browser = FileBrowser("Choose where to write", "Choose", folder, choose, wants, widgets.printable(start.name))
    app.state(Dialogs).waiting.insert(0, browser)


def _spelled(name: str) -> str:
    words = name.replace("_", " ").replace("-", " ")
    return words[:1].upper() + words[1:]
