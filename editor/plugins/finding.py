"""Where plugins are looked for, and which of them the user has disabled. It never looks beside a map."""

from collections.abc import Sequence
from importlib.metadata import entry_points
from pathlib import Path

import msgspec

from tilewright.editor.folders import home, plugin_folder
from tilewright.editor.plugins.plugin import Plugin
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import write_file
from tilewright.engine.loose_json import read_json

ENTRY_POINTS = "tilewright.plugins"
VERSION = 1


class Choices(msgspec.Struct):
    version: int = VERSION
    disabled: list[str] = []  # by `Plugin.id`


def installed() -> list[Plugin]:
    found = []
    for entry in sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name):
        module, _, attribute = entry.value.partition("[")[0].partition(":")
        found.append(Plugin(entry.name, "installed", module.strip(), attribute=attribute.strip() or "register"))
    return found


def in_folder() -> list[Plugin]:
    files = sorted([*plugin_folder().glob("[!._]*.py"), *plugin_folder().glob("[!._]*/__init__.py")])
    return [Plugin.of_file(file, "folder") for file in files]


def by_name(name: str, known: Sequence[Plugin]) -> Plugin:
    """A plugin that is known by this name comes before a file in the working folder, which may be a map's."""
    if same := next((plugin for plugin in known if name in (plugin.name, plugin.module)), None):
        return same
    path = Path(name)
    if (path / "__init__.py").is_file():
        return Plugin.of_file(path / "__init__.py", "named")
    if (path / "pyproject.toml").is_file():
        packages = [file for file in path.glob("*/__init__.py") if file.parent.name != "tests"]
        if len(packages) == 1:
            return Plugin.of_file(packages[0], "named")
    if path.suffix == ".py" or path.name != name or not name:
        return Plugin.of_file(path, "named")
    if path.with_name(f"{name}.py").is_file():
        return Plugin.of_file(path.with_name(f"{name}.py"), "named")
    return Plugin(name, "named", name)


def disabled() -> set[str]:
    file = home() / "plugins.json"
    try:
        choices = msgspec.convert(read_json(file), Choices) if file.exists() else Choices()
    except msgspec.ValidationError as error:
        raise TilewrightError(f"{file} is not a list of disabled plugins: {error}. Mend or remove it.") from error
    if choices.version > VERSION:
        raise TilewrightError(f"{file} is from a later release of Tilewright. Upgrade, or remove it.")
    return set(choices.disabled)


def remember(plugin: Plugin) -> None:
    ids = disabled() - {plugin.id} if plugin.enabled else disabled() | {plugin.id}
    write_file(home() / "plugins.json", msgspec.json.format(msgspec.json.encode(Choices(disabled=sorted(ids)))))
