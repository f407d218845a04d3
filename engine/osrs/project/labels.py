"""How files name the floors, objects and models that a project adds: by an id and a tag, as in "30412-9f3a10c2".

Two people who each add one get the same id. The tag tells the two apart once their work is merged, a file at a time.
"""

import re
import zlib
from collections.abc import Mapping
from itertools import count
from typing import Any

import msgspec

from tilewright.engine.ecs.attachments import COMPONENTS
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.assets import DEFINITIONS, MODELS_ADDED
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.merging.file_tables import HIGHEST_IDS, FileTable, file_of, id_in
from tilewright.engine.osrs.merging.new_ids import Moves, key_with_ids, with_models
from tilewright.engine.world.merging.conflicts import CONFLICTS, text_of
from tilewright.engine.world.merging.difference import Entry, key_order
from tilewright.engine.world.merging.entries import ABSENT

_LABEL = re.compile(r"([0-9]{1,9})(?:-([0-9a-f]{1,16}))?")


class _Definition(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    name: str = ""  # only to be read
    models: list[str] = []  # those of its models that are new
    file: str


def split_label(table: str, label: str) -> tuple[int, str | None]:
    if not (match := _LABEL.fullmatch(label)):
        raise TilewrightError(f'{label[:40]!r} is not an id of the {table}. Write it as 12 or "12-9f3a10c2".')
    return id_in(table, match[1]), match[2]


class Labels:
    def __init__(self) -> None:
        self._tags: dict[tuple[str, int], str] = {}
        self._ids: dict[tuple[str, str | None], int] = {}

    def spell(self, table: str, id_: Any) -> Any:
        tag = self._tags.get((table, id_)) if isinstance(id_, int) else None
        return f"{id_}-{tag}" if tag else id_

    def number(self, table: str, written: Any) -> Any:
        if not isinstance(written, str):
            return written
        id_, tag = split_label(table, written)
        return self._ids.get((table, tag), id_)

    def follow(self, moves: Moves) -> None:
        self._tags = {(table, moves.get(table, {}).get(id_, id_)): tag for (table, id_), tag in self._tags.items()}

    def read(
        self, table: str, entries: Mapping[str, Entry], base: Mapping[str, FileTable], definitions: Definitions
    ) -> tuple[dict[str, Entry], dict[int, int]]:
        """A file's entries as a ledger has them, and the ids that were there twice with those given instead."""
        if table == COMPONENTS:
            return {key_with_ids(table, key, self.number): entry for key, entry in entries.items()}, {}
        if table not in HIGHEST_IDS:
            return dict(entries), {}
        labels = {key: split_label(table, key) for key in sorted(entries, key=key_order)}
        wanted = [id_ for id_, _ in labels.values()]
        free = count(max(*wanted, *base[table].ids()) + 1 if len(set(wanted)) < len(wanted) else 0)
        found, moved = {}, {}
        for key, (id_, tag) in labels.items():
            if str(id_) in found:
                moved[id_] = id_ = next(free)
            if tag:
                self._tags[table, id_], self._ids[table, tag] = tag, id_
            before, after = (self._file(table, text, definitions) for text in entries[key])
            found[str(id_)] = Entry(before, after)
        return found, moved

    def read_conflict(self, line: str, definitions: Definitions) -> str:
        tree = msgspec.json.decode(key_with_ids(CONFLICTS, line, self.number))
        if tree["conflict"] == DEFINITIONS:
            for side in ("base", "ours", "theirs"):
                tree[side] = msgspec.json.decode(self._file(DEFINITIONS, text_of(tree[side]), definitions))
        return text_of(tree)

    def write(self, table: str, entries: Mapping[str, Entry], definitions: Definitions) -> dict[str, Entry]:
        """The opposite of `read`. Models come before the definitions that name them."""
        if table == COMPONENTS:
            return {key_with_ids(table, key, self.spell): entry for key, entry in entries.items()}
        if table not in HIGHEST_IDS:
            return dict(entries)
        written = {}
        for key, (before, after) in entries.items():
            if table == DEFINITIONS and after != ABSENT and (look := definitions.objects[int(key)]):
                models = (self.spell(MODELS_ADDED, model) for model in dict.fromkeys(look.models))
                new = [model for model in models if isinstance(model, str)]
                after = text_of(_Definition(name=look.name, models=new, file=after.strip('"')))
            if before == ABSENT:
                self._tags.setdefault((table, int(key)), f"{zlib.crc32(f'{key} {after}'.encode()):08x}")
            written[str(self.spell(table, int(key))) if before == ABSENT else key] = Entry(before, after)
        return written

    def _file(self, table: str, text: str, definitions: Definitions) -> str:
        if table == DEFINITIONS and text.startswith("{"):
            definition = msgspec.json.decode(text, type=_Definition)
            ids = {split_label(MODELS_ADDED, name)[0]: self.number(MODELS_ADDED, name) for name in definition.models}
            text = text_of(definition.file)
            if moves := {old: new for old, new in ids.items() if old != new}:
                return with_models(text, moves, definitions)
        return text if text == ABSENT else f'"{file_of(text).hex()}"'
