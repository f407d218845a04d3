"""Makes a window with a GL 3.3 core context, or a context with no display."""

import os
import sys
from typing import TYPE_CHECKING

import pyglet

from tilewright.engine.errors import TilewrightError

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

NEEDED = (3, 3)
# The usual format, though the window needs no depth: pyglet asks the driver all about each of those that would do.
BUFFERS = {"double_buffer": True, "depth_size": 24, "stencil_size": 8}


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def choose_backend() -> None:
    """With no display pyglet must use EGL, and it has to know that before `pyglet.gl` is imported."""
    if not has_display():
        pyglet.options.headless = True


def open_window(width: int = 64, height: int = 64, *, visible: bool = False) -> "BaseWindow":
    """The window's context is left current. A hidden window serves for drawing off screen."""
    choose_backend()
    try:
        from pyglet import gl
        from pyglet.window import Window

        config = gl.Config(major_version=3, minor_version=3, forward_compatible=True, **BUFFERS)  # type: ignore[abstract]
        window: BaseWindow = Window(
            width, height, "Tilewright", resizable=True, visible=visible, file_drops=visible, config=config
        )
    except Exception as error:  # pyglet's errors for a missing library, display or context share no base class
        raise TilewrightError(_advice(str(error) or type(error).__name__)) from error
    info = window.context.get_info()
    if info.get_version() < NEEDED:
        window.close()
        raise TilewrightError(_advice(f"{info.get_renderer()} offers {info.get_version_string()}"))
    return window


def _advice(cause: str) -> str:
    packages = " On Debian or Ubuntu, install libegl1, libgl1 and libgl1-mesa-dri." if sys.platform == "linux" else ""
    return (
        f"Tilewright needs OpenGL 3.3 and could not get it: {cause.rstrip('.')}. Update your graphics driver.{packages}"
    )
