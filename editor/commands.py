"""Everything that a key or the palette can do, and the keys that it has now."""

import re
import sys
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct

from tilewright.editor.app import Action, App
from tilewright.editor.settings import Settings
from tilewright.editor.tool import Tool
from tilewright.editor.toolbox import in_keyboard_order

CAMERA, TOOLS = "Camera", "Tools"
PAN = "Pan while dragging"
NEXT_TAB = "Ctrl+Tab"  # macOS keeps Cmd+Tab, so there too this means the Control key
# These act for as long as they are held, and so take no modifier.
CAMERA_KEYS = {
    **{"Fly forward": "W", "Fly left": "A", "Fly back": "S", "Fly right": "D", "Fly down": "Q", "Fly up": "E"},
    **{"Look left": "Left", "Look right": "Right", "Look up": "Up", "Look down": "Down", PAN: "Space"},
}


class Command(Struct, frozen=True):
    """An action, a tool or a camera key."""

    id: str  # under which the settings hold the user's own keys
    name: str
    group: str
    defaults: tuple[str, ...]
    source: Action | Tool | None

    @property
    def kinds(self) -> tuple[str, ...] | None:
        return self.source.kinds if self.source else None

    @property
    def only_with(self) -> Tool | None:
        return self.source.tool if isinstance(self.source, Action) else None

    def serves(self, kind: str) -> bool:
        return self.kinds is None or kind in self.kinds


def all_commands(app: App, kind: str | None = None) -> list[Command]:
    app.complete(kind)
    tools = in_keyboard_order(app.tools)
    commands = [Command(name, name, CAMERA, (key,), None) for name, key in CAMERA_KEYS.items()]
    commands += [Command(_id_of(tool), tool.name, TOOLS, (tool.key,) if tool.key else (), tool) for tool in tools]
    commands += [Command(a.name, a.label_for(kind), a.menu or "Other", a.keys, a) for a in app.actions.values()]
    return [command for command in commands if kind is None or command.serves(kind)]


def keys_of(app: App, what: Command | Action | Tool | str) -> tuple[str, ...]:
    """A string names a camera key."""
    if isinstance(what, Action):
        id_, defaults = what.name, what.keys
    elif isinstance(what, Command):
        id_, defaults = what.id, what.defaults
    elif isinstance(what, str):
        id_, defaults = what, (CAMERA_KEYS[what],)
    else:
        id_, defaults = _id_of(what), (what.key,) if what.key else ()
    return app.state(Settings).keys.get(id_, defaults)


def key_text(app: App, what: Command | Action | Tool | str) -> str:
    """Its first key as users read it, or nothing."""
    return next(map(shown, keys_of(app, what)), "")


def spelled(app: App, text: str) -> str:
    """Puts the present key in place of each {name of an action or tool}, as in "Turn back ({Turn back})"."""
    pieces, text = _blanks_in(text, sys.platform)
    for before, whole, opening, name, closing in pieces:
        if (what := name if name in CAMERA_KEYS else app.actions.get(name) or _tool_named(app, name)) is None:
            text = before + whole + text
        elif (key := key_text(app, what)) or not (opening and closing):
            text = f"{before}{opening}{key or f'[{name}]'}{closing}{text}"
        else:
            text = before + text
    return text


@lru_cache(1024)
def _blanks_in(text: str, platform: str) -> tuple[list[list[str]], str]:
    """From the last to the first, each with the text before it; and the text after them all."""
    parts = [part or "" for part in re.split(r"(( \()?\{([^{}]+)\}(\))?)", shown(text))]
    return [parts[start : start + 5] for start in range(len(parts) - 6, -1, -5)], parts[-1]


def _tool_named(app: App, name: str) -> Tool | None:
    kind = app.document.world.kind
    return next((tool for tool in app.tools if tool.name == name and (tool.kinds is None or kind in tool.kinds)), None)


def shown(text: str) -> str:
    text = text.replace("PageUp", "Page Up").replace("PageDown", "Page Down").replace("Escape", "Esc")
    return re.sub(r"Ctrl(?!\+Tab)", "Cmd", text).replace("Alt", "Option") if sys.platform == "darwin" else text


def rivals(app: App, command: Command, key: str) -> list[Command]:
    """The others that this key would also set off."""
    return [
        other
        for other in all_commands(app)
        if other.id != command.id
        and other.only_with is command.only_with
        and (command.kinds is None or any(map(other.serves, command.kinds)))
        and any(_clash(command, key, other, theirs) for theirs in keys_of(app, other))
    ]


def bind(app: App, command: Command, keys: Iterable[str]) -> None:
    """Gives it these keys, and takes them from whatever else has them."""
    keys = tuple(keys)
    for key in keys:
        for other in rivals(app, command, key):
            _store(app, other, tuple(each for each in keys_of(app, other) if not _clash(command, key, other, each)))
    _store(app, command, keys)


def _store(app: App, command: Command, keys: tuple[str, ...]) -> None:
    own = app.state(Settings).keys
    own[command.id] = keys
    if keys == command.defaults:
        del own[command.id]


def _clash(one: Command, key: str, other: Command, their_key: str) -> bool:
    flies = any(command.source is None and command.name != PAN for command in (one, other))
    return not (_parts(key) ^ _parts(their_key)) - ({"shift"} if flies else set())  # with Shift it flies faster


def _parts(key: str) -> set[str]:
    return {"escape" if part == "esc" else part for part in key.lower().replace(" ", "").split("+")}


def _id_of(tool: Tool) -> str:
    return f"{tool.name} tool" + (f" ({', '.join(tool.kinds)})" if tool.kinds else "")
