"""A block map's settings, flag names and linked prefabs, as tables of entries."""

from typing import TYPE_CHECKING, Any

import msgspec

from tilewright.engine.blocks.files.finding import find_named, name_for
from tilewright.engine.blocks.files.schema import LinkEntry
from tilewright.engine.blocks.grid import FLAG_NAMES, LIGHT, LINKS, SIZE, LightSettings, check_flag
from tilewright.engine.blocks.prefabs.links import Link, loaded
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Index
from tilewright.engine.world.merging.conflicts import text_of
from tilewright.engine.world.merging.entries import Entries, Table, ValueTable

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

SETTINGS = "settings"


def map_tables(world: "BlockWorld") -> dict[str, Table]:
    def flag_names(entries: dict[str, Any]) -> tuple[tuple[int, str], ...]:
        for bit, name in entries.items():
            check_flag(int(bit), name)
        return tuple(sorted((int(bit), name) for bit, name in entries.items()))

    links = _Links(world)
    return {
        SETTINGS: _Settings(world),
        FLAG_NAMES: ValueTable(world.store, FLAG_NAMES, lambda names: {str(bit): n for bit, n in names}, flag_names),
        LINKS: ValueTable(world.store, LINKS, lambda all_: dict.fromkeys(map(links.key, all_), True), links.join),
    }


class _Settings(Table):
    def __init__(self, world: "BlockWorld") -> None:
        self._world = world

    def all(self) -> Entries:
        light = msgspec.structs.asdict(self._world.light_settings)
        return {SIZE: text_of(self._world.size)} | {f"{LIGHT} {name}": text_of(light[name]) for name in light}

    def put(self, changes: Entries) -> None:
        try:
            values = {key.removeprefix(f"{LIGHT} "): msgspec.json.decode(t) for key, t in self._with(changes).items()}
            size = msgspec.convert(values.pop(SIZE, None), Index)
            self._world.light_settings = msgspec.convert(values, LightSettings)
        except msgspec.DecodeError as error:
            raise TilewrightError(f"A setting is not valid: {str(error)[:200]}. Keep ours.") from error
        if size != self._world.size:
            self._world.resize(size)


class _Links:
    """What a link pasted is merged as cells and objects, so only the list of them is changed here."""

    def __init__(self, world: "BlockWorld") -> None:
        self._world = world

    def key(self, link: Link) -> str:
        name = self._world.link_names.get(link.path) or name_for(link.path, self._world.path.parent)
        return text_of(LinkEntry(name, link.at, link.turns, link.mirror, link.skip_empty, link.size))

    def join(self, entries: dict[str, Any]) -> tuple[Link, ...]:
        present = [(self.key(link), link) for link in self._world.links]
        new = sorted(entries.keys() - dict(present).keys())
        kept = (link for key, link in present if key in entries)
        return *kept, *(self._link(msgspec.json.decode(key, type=LinkEntry)) for key in new)

    def _link(self, entry: LinkEntry) -> Link:
        world = self._world
        detached = {name: path for path, name in world.link_names.items()}.get(entry.prefab)
        path = detached or find_named(entry.prefab, world.path.parent)
        link = Link(path, entry.at, entry.turns, entry.mirror, entry.skip_empty, entry.size or (1, 1, 1))
        return link if detached else loaded(link, world.watcher.source(path), world.bounds)
