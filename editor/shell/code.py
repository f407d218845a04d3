"""Python and its tracebacks, in a font whose columns line up."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

from imgui_bundle import imgui

from tilewright.editor.shell import theme

FILE = "Inconsolata-Medium.ttf"


def load_font() -> None:
    """After the theme's, which stays the default."""
    imgui.get_io().fonts.add_font_from_file_ttf(str(files("imgui_bundle") / "assets" / "fonts" / FILE), theme.FONT_SIZE)


@contextmanager
def font() -> Iterator[None]:
    fonts = imgui.get_io().fonts.fonts
    imgui.push_font(fonts[len(fonts) - 1], theme.FONT_SIZE)
    yield
    imgui.pop_font()
