"""Plugins under a command that has no window."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING

from tilewright.editor.plugins import finding
from tilewright.editor.plugins.faults import describe
from tilewright.editor.plugins.unseen_imgui import catching_imgui
from tilewright.engine.errors import TilewrightError

if TYPE_CHECKING:
    from tilewright.editor.app import App


@contextmanager
def plugins_loaded(app: "App", named: Sequence[str]) -> Iterator[None]:
    from tilewright.editor.plugins.manager import Plugins

    with catching_imgui():
        app.state(Plugins).start(app, named)
        yield


@contextmanager
def plugin_app(named: Sequence[str]) -> Iterator["App"]:
    """For a command that runs no systems. Its notices are the warnings. What plugins print is not its output."""
    from tilewright.editor.app import App

    with redirect_stdout(sys.stderr), plugins_loaded(app := App(), named):
        yield app


def try_plugins(named: Sequence[str]) -> list[str]:
    """The warnings, for a command that has no use for plugins."""
    if not (named or finding.in_folder() or finding.installed()):
        return []
    with plugin_app(named) as app:
        return [notice.text for notice in app.notices]


@contextmanager
def blaming_plugins(app: "App") -> Iterator[None]:
    """A plugin that fails is bad input, and ends the command."""
    from tilewright.editor.plugins.manager import Plugins

    try:
        yield
    except (Exception, SystemExit) as error:
        if system := app.culprit(error):
            raise TilewrightError(f"The plugin system {type(system).__name__} failed. {describe(error)}") from error
        if plugin := app.state(Plugins).blame(app, error):
            raise TilewrightError(f"The plugin {plugin.name} failed. {describe(error)}") from error
        raise
