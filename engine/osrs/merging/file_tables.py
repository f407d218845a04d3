"""A cache's floors, object definitions and models as tables of entries: by id, each file's bytes in hexadecimal."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.assets import DEFINITIONS, MODELS_ADDED
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import (
    CONFIGS,
    MODELS,
    OBJECT_DEFINITIONS,
    OVERLAYS,
    UNDERLAYS,
    Definitions,
    stored_files,
)
from tilewright.engine.osrs.formats.terrain import MAX_OVERLAY, MAX_UNDERLAY
from tilewright.engine.osrs.tools.floors import FLOORS
from tilewright.engine.world.merging.entries import ABSENT, Entries, Table
from tilewright.engine.world.storage.store import Store

GROUPS = {"underlays": UNDERLAYS, "overlays": OVERLAYS, DEFINITIONS: OBJECT_DEFINITIONS}
HIGHEST_IDS = {
    "underlays": MAX_UNDERLAY[True],
    "overlays": MAX_OVERLAY[True],
    MODELS_ADDED: (1 << 24) - 1,
    DEFINITIONS: (1 << 24) - 1,  # after the models, which they name
}
NAMED_BY = {"underlays": "underlays", "overlays": "overlays", "id": DEFINITIONS}  # what a layer or a column holds


def text_of_file(data: bytes | None) -> str:
    return ABSENT if data is None else f'"{data.hex()}"'


def file_of(text: str) -> bytes:
    try:
        if data := bytes.fromhex(msgspec.json.decode(text, type=str)):
            return data
    except (ValueError, msgspec.DecodeError):
        pass
    raise TilewrightError(f"{text[:40]} is not a file's bytes in hexadecimal. Go back to an earlier copy.")


def id_in(table: str, key: str) -> int:
    if not (key.isascii() and key.isdecimal() and len(key) < 10 and int(key) <= HIGHEST_IDS[table]):
        raise TilewrightError(f"The {table} cannot have the id {key[:40]!r}. Use 0 to {HIGHEST_IDS[table]:,}.")
    return int(key)


def checksums(cache: Cache, index: int) -> dict[int, int]:
    """By group, without unpacking any."""
    return {group: cache.identity(index, group) & 0xFFFFFFFF for group in cache.group_ids(index).tolist()}


class FileTable(Table):
    def __init__(self, name: str, store: Store, source: Callable[[], tuple[Cache, Definitions]]) -> None:
        self._name, self._store, self._source = name, store, source

    def ids(self) -> Iterable[int]:
        definitions = self._source()[1]
        return definitions.model_ids() if self._name == MODELS_ADDED else self._group(definitions)

    def get(self, keys: Iterable[str]) -> dict[str, str]:
        definitions = self._source()[1]
        readers = {MODELS_ADDED: definitions.model_file, DEFINITIONS: definitions.object_file}
        read = readers.get(self._name) or (lambda id_: self._group(definitions).get(id_))
        return {key: text_of_file(read(id_in(self._name, key))) for key in keys}

    def suspects(self, other: Any) -> Iterable[str]:
        ids = {*self._edited(), *other._edited()}
        ours, theirs, index = self._source()[0], other._source()[0], MODELS if self._name == MODELS_ADDED else CONFIGS
        if ours is not theirs and ours.index_checksum(index) != theirs.index_checksum(index):
            groups = {group for group, _ in checksums(ours, index).items() ^ checksums(theirs, index).items()}
            if self._name == MODELS_ADDED:
                ids |= groups
            elif GROUPS[self._name] in groups:
                ids |= {id_ for id_, _ in self._stored() ^ other._stored()}
        return [str(id_) for id_ in ids if id_ <= HIGHEST_IDS[self._name]]

    def put(self, changes: Entries) -> None:
        """Only what edits have added can be taken away."""
        name, values = self._name, self._store.values
        files = {id_in(name, key): None if text == ABSENT else file_of(text) for key, text in changes.items()}
        value, lead = (name, ()) if name in (MODELS_ADDED, DEFINITIONS) else (FLOORS, (GROUPS[name],))
        entries = {entry[:-1]: entry[-1] for entry in values[value]} | {(*lead, id_): files[id_] for id_ in files}
        self._store.set_value(value, tuple(sorted((*key, data) for key, data in entries.items() if data is not None)))

    def _group(self, definitions: Definitions) -> Mapping[int, bytes]:
        return getattr(definitions, "objects" if self._name == DEFINITIONS else self._name).files

    def _stored(self) -> set[tuple[int, bytes]]:
        cache, group = self._source()[0], GROUPS[self._name]
        return set(stored_files(cache.files(CONFIGS, group)).items() if group in cache.stored_ids(CONFIGS) else ())

    def _edited(self) -> list[int]:
        floors, objects, models = self._source()[1].additions
        if self._name in (MODELS_ADDED, DEFINITIONS):
            return [id_ for id_, _ in (models if self._name == MODELS_ADDED else objects)]
        return [id_ for group, id_, _ in floors if group == GROUPS[self._name]]
