"""Runs pyglet's loop for a window that draws its own frames, on each system."""

import sys

import pyglet
from pyglet.app.base import EventLoop
from pyglet.window import BaseWindow

POLLING = 1 / 240  # seconds


def run_loop(window: BaseWindow) -> None:
    # While a window is moved or resized on Windows, pyglet would show its back buffer with nothing drawn in it.
    window.draw = lambda dt: None  # type: ignore[method-assign]
    if sys.platform == "darwin":
        _quit_by_closing()
    # The loop for M1 Macs polls on a timer, which with no interval fires 10,000 times a second.
    pyglet.app.run(None if type(pyglet.app.event_loop) is EventLoop else POLLING)


if sys.platform == "darwin":

    def _quit_by_closing() -> None:
        """Cmd+Q in pyglet's menu would end the process with no question about unsaved edits."""
        from pyglet.libs.darwin import cocoapy

        menu = pyglet.app.platform_event_loop.NSApp.mainMenu().itemAtIndex_(0).submenu()
        menu.itemAtIndex_(menu.numberOfItems() - 1).setAction_(cocoapy.get_selector("performClose:"))
