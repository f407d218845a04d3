"""The window's size. The interface is laid out in points, each of which is `scale` pixels."""

import os
import sys

from pyglet.window import BaseWindow

from tilewright.engine import TilewrightError

SMALLEST = (800, 480)


def chosen_scale() -> float | None:
    text = os.environ.get("TILEWRIGHT_SCALE")
    try:
        return min(max(0.5, float(text)), 4.0) if text else None
    except ValueError:
        raise TilewrightError(f"TILEWRIGHT_SCALE must be a number such as 1.5, not {text!r}.") from None


def scale_of(window: BaseWindow) -> float:
    return chosen_scale() or max(window.scale, 1.0)


def fit_window(window: BaseWindow, points: tuple[int, int]) -> None:
    """Gives the window a size in points, as far as the screen has room."""
    # macOS sizes windows in its own points, and the others in pixels.
    units = scale_of(window) / (window.scale if sys.platform == "darwin" else 1)
    screen = window.screen.width, window.screen.height
    least = [min(round(side * units), room) for side, room in zip(SMALLEST, screen, strict=True)]
    window.set_minimum_size(*least)
    size = [min(max(round(points[axis] * units), least[axis]), screen[axis]) for axis in range(2)]
    # On Windows, pyglet scales this size by itself, though not the least one.
    window.set_size(*(round(side / (window.scale if sys.platform == "win32" else 1)) for side in size))
