"""Finds plugins and calls their `register(app)`."""

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from tilewright.editor.app import App
from tilewright.editor.folders import plugin_folder
from tilewright.engine import TilewrightError

ENTRY_POINTS = "tilewright.plugins"


def load_plugins(app: App, named: Sequence[str]) -> None:
    """One that was named must load. One that was only found costs a warning, so that it cannot lock the user out."""
    found: list[tuple[str, Callable[[], Any]]] = [
        (entry.name, entry.load) for entry in entry_points(group=ENTRY_POINTS)
    ]
    files = sorted([*plugin_folder().glob("[!._]*.py"), *plugin_folder().glob("[!._]*/__init__.py")])
    found += [(str(file), partial(_import_file, file)) for file in files]
    registered: set[object] = set()
    for name, load in found:
        try:
            _register(app, name, load, registered)
        except TilewrightError as error:
            app.notify(str(error), "warning")
    for name in named:
        _register(app, name, partial(_import_named, name), registered)


def try_plugins(named: Sequence[str]) -> list[str]:
    """Loads them for a command that runs no systems, and gives their warnings. What they print is not its output."""
    with redirect_stdout(sys.stderr):
        load_plugins(app := App(), named)
    return [notice.text for notice in app.notices]


@contextmanager
def blaming_plugins(app: App) -> Iterator[None]:
    """Without a window, a plugin's system that fails is bad input, and ends the command."""
    try:
        yield
    except Exception as error:
        if system := app.culprit(error):
            raise TilewrightError(f"The plugin system {type(system).__name__} failed. {describe(error)}") from error
        raise


def describe(error: BaseException) -> str:
    """An error in someone's own code, with the line of theirs that raised it."""
    ours = tuple(sys.modules["tilewright." + name].__path__[0] for name in ("editor", "engine"))
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((*ours, "<")) and "importlib" not in frame.filename
    ]
    place = f" ({frames[-1].filename}, line {frames[-1].lineno})" if frames else ""
    return f"{error}{place}" if isinstance(error, TilewrightError) else f"{type(error).__name__}: {error}{place}"


def _register(app: App, name: str, load: Callable[[], Any], registered: set[object]) -> None:
    try:
        plugin = load()
        register = plugin if callable(plugin) else getattr(plugin, "register", None)
        if register is None:
            raise TilewrightError("It has no register(app) function.")
        if register not in registered:
            registered.add(register)
            with app.ledger.owned_by(load):
                register(app)
    except (Exception, SystemExit) as error:
        app.ledger.withdraw(load)  # half a plugin is worse than none
        raise TilewrightError(f"The plugin {name} did not load. {describe(error)}") from error


def _import_named(name: str) -> Any:
    path = Path(name)
    if (path / "__init__.py").is_file():
        return _import_file(path / "__init__.py")
    if path.suffix == ".py" or path.name != name:
        return _import_file(path)
    if path.with_name(f"{name}.py").is_file():
        return _import_file(path.with_name(f"{name}.py"))
    return importlib.import_module(name)


def _import_file(path: Path) -> Any:
    if not path.is_file():
        raise TilewrightError("There is no such file.")
    path = path.resolve()
    name = f"tilewright_plugin_{abs(hash(path))}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise TilewrightError("It is not a Python file.")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
