"""Finds plugins, calls their `register(app)`, and takes them out again."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout

from tilewright.editor.app import App
from tilewright.editor.plugins.faults import describe
from tilewright.editor.plugins.manager import Plugins
from tilewright.engine import TilewrightError

__all__ = ["Plugins", "blaming_plugins", "describe", "load_plugins", "plugin_app", "try_plugins"]


def load_plugins(app: App, named: Sequence[str]) -> None:
    """One that was named must load. One that was only found costs a warning, so that it cannot lock the user out."""
    app.state(Plugins).start(app, named)


def plugin_app(named: Sequence[str]) -> App:
    """For a command that runs no systems. Its notices are the warnings. What plugins print is not its output."""
    with redirect_stdout(sys.stderr):
        load_plugins(app := App(), named)
    return app


def try_plugins(named: Sequence[str]) -> list[str]:
    return [notice.text for notice in plugin_app(named).notices]


@contextmanager
def blaming_plugins(app: App) -> Iterator[None]:
    """Without a window, a plugin that fails is bad input, and ends the command."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if system := app.culprit(error):
            raise TilewrightError(f"The plugin system {type(system).__name__} failed. {describe(error)}") from error
        if plugin := app.state(Plugins).blame(app, error):
            raise TilewrightError(f"The plugin {plugin.name} failed. {describe(error)}") from error
        raise
