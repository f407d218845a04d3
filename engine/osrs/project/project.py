"""The project in which a world is kept: reading it onto its base, and saving what differs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.engine.errors import TilewrightError
from tilewright.engine.folder_save import save_folder
from tilewright.engine.osrs.grid import REGION_SHAPE, region_at, region_id, region_key
from tilewright.engine.osrs.layouts import names_in
from tilewright.engine.osrs.merging.new_ids import key_with_ids
from tilewright.engine.osrs.project import MANIFEST
from tilewright.engine.osrs.project.folder import REGIONS, TABLES, name_of
from tilewright.engine.osrs.project.labels import Labels
from tilewright.engine.osrs.project.lines import blaming
from tilewright.engine.osrs.project.manifest import Base, manifest_text, read_manifest, remember_base
from tilewright.engine.osrs.project.parts import Part, part_text, read_part
from tilewright.engine.osrs.project.saves import keeping_a_copy
from tilewright.engine.world.box import Index
from tilewright.engine.world.merging.carrying import carry
from tilewright.engine.world.merging.conflicts import CONFLICTS, Conflict, conflict_entry, text_of
from tilewright.engine.world.merging.difference import ChunkDifference, Difference, Entry, digest_of
from tilewright.engine.world.merging.entries import ABSENT
from tilewright.engine.world.merging.ledger import Outcome
from tilewright.engine.world.saving.saves import note_of

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

GIT_ATTRIBUTES = b"*.jsonl merge=tilewright text eol=lf\n*.json text eol=lf\n"


class Project:
    def __init__(self, world: "OsrsWorld", base: Base) -> None:
        self.base = base
        self.outcome = Outcome(edits_win=True)  # of putting the files onto the base as it is now
        self.updated: list[int] = []  # the edited regions in which the base has changed too
        self._world = world
        self._labels = Labels()
        self._files: dict[str, bytes] = {}  # as last read or saved
        self._left_out: set[int] = set()  # regions that the base has lost. Their files are kept as they are
        self._writes: Mapping[Index, int] = {}
        self._values: Mapping[str, object] = {}
        self._conflicts: tuple[Conflict, ...] = ()

    def load(self, folder: Path, files: dict[str, bytes]) -> None:
        """Onto a world that has just been opened."""
        world, store, outcome, self._files = self._world, self._world.store, self.outcome, files
        store.values[CONFLICTS] = ()  # the base's are its own affair
        difference, doubled = Difference(REGION_SHAPE), {}
        regions = sorted(name for name in files if name.startswith(f"{REGIONS}/"))
        for name in [*filter(files.__contains__, map(name_of, TABLES)), *regions]:
            part = read_part(folder / name, files[name], self._labels.number)
            with blaming(folder / name):
                if name != (wanted := name_of(part.table or part.region or 0)):
                    raise TilewrightError(f"by its first line it is {wanted[:80]}. Correct that, or rename the file.")
                if moved := self._take(part, difference):
                    doubled[str(part.table)] = moved
        for key, chunk in difference.chunks.items():
            held = store.chunk(key)
            if chunk.existed and chunk.exists and not store.exists(key):
                self._left_out.add(region_id(key))
            if chunk.digest != (digest_of(world.ledger, held) if held else ""):
                self.updated.append(region_id(key))
        with blaming(folder), store.filling():
            carry(difference, world.ledger, outcome)
        if not world.regions:
            raise TilewrightError(f"{folder} deletes every region of its base. Remove one of those files.")
        self._labels.follow(outcome.moved)
        for table, moved in doubled.items():
            outcome.moved[table] = moved | outcome.moved.get(table, {})
        if not (outcome.moved or outcome.conflicts or self.updated):  # otherwise the next save writes all anew
            self._mark_saved()

    def as_saved(self) -> "OsrsWorld":
        from tilewright.engine.osrs.project.opening import open_files

        return open_files(self._world.path, dict(self._files), self.base)

    def save(self, overwrite: bool) -> None:
        store = self._world.store
        keys = [key for key, writes in store.touched.items() if writes != self._writes.get(key)]
        keys += [] if self._values else map(region_key, self.updated)
        tables = any(value is not self._values.get(name) for name, value in store.values.items())
        texts = self._texts(keys, set(self._conflicts) ^ set(store.values[CONFLICTS]), tables=tables)
        if changed := {name: text for name, text in texts.items() if text != self._files.get(name)}:
            with keeping_a_copy(self._world.path, note_of(self._world.history.unsaved_names())):
                save_folder(self._world.path, changed, None if overwrite else self._files)
            self._files = {name: text for name, text in (self._files | changed).items() if text is not None}
        self._mark_saved()

    def save_new(self, folder: Path) -> None:
        """To a folder that is absent, or holds only hidden things such as git's."""
        if folder.resolve().is_relative_to(self.base.cache.resolve()):
            raise TilewrightError(f"{folder} is inside the base cache, which a project never touches. Choose another.")
        if folder.is_file() or any(not name.startswith(".") for name in names_in(folder)):
            raise TilewrightError(f"{folder} is in use. Choose a new or empty folder.")
        store = self._world.store
        texts = {name_of(region): self._files[name_of(region)] for region in self._left_out} | {
            name: text
            for name, text in self._texts(store.touched, store.values[CONFLICTS], tables=True).items()
            if text
        }
        attributes = {} if ".gitattributes" in names_in(folder) else {".gitattributes": GIT_ATTRIBUTES}
        texts[MANIFEST] = manifest_text(folder, self.base)
        remember_base(folder, read_manifest(folder, texts[MANIFEST]), self.base)
        save_folder(folder, texts | attributes, {})
        self._files = texts
        self._mark_saved()

    def _take(self, part: Part, difference: Difference) -> dict[int, int]:
        world, moved = self._world, dict[int, int]()
        if part.table and part.entries:
            entries, moved = self._labels.read(part.table, part.entries, world.ledger.file_tables, world.definitions)
            difference.entries.setdefault(part.table, {}).update(entries)
        if part.region is not None and part.chunk:
            difference.chunks[region_key(part.region)] = part.chunk
        for line in part.conflicts:
            key = self._labels.read_conflict(line, world.definitions)
            difference.entries.setdefault(CONFLICTS, {})[key] = Entry(ABSENT, "true")
        return moved

    def _texts(self, keys: Iterable[Index], conflicts: Iterable[Conflict], *, tables: bool) -> dict[str, bytes | None]:
        """The files of these regions and conflicts, and perhaps of all tables. None for one with nothing in it."""
        world, labels = self._world, self._labels
        regions = {*map(region_id, keys), *(home for home in map(_home, conflicts) if isinstance(home, int))}
        regions -= {region for region in self._left_out if not world.store.exists(region_key(region))}
        names = TABLES if tables else ()
        edits = world.ledger.edits(map(region_key, regions), set(names) - {CONFLICTS})
        parts: dict[int | str, Part] = {
            name: Part(table=name, entries=labels.write(name, edits.entries.get(name, {}), world.definitions))
            for name in names
        }
        parts |= {id_: Part(id_, chunk=edits.chunks.get(region_key(id_), ChunkDifference())) for id_ in regions}
        by_home = defaultdict(list)
        for conflict in world.store.values[CONFLICTS]:
            by_home[_home(conflict)].append(conflict)
        for home, part in parts.items():
            part.conflicts = [key_with_ids(CONFLICTS, text_of(conflict_entry(c)), labels.spell) for c in by_home[home]]
        return {name_of(home): part_text(part, labels.spell) if part else None for home, part in parts.items()}

    def _mark_saved(self) -> None:
        store = self._world.store
        self._writes, self._values, self._conflicts = dict(store.touched), dict(store.values), store.values[CONFLICTS]


def _home(conflict: Conflict) -> int | str:
    """The region or table in whose file it is kept."""
    if conflict.at:
        return region_at(*conflict.at[:2])
    return conflict.what if conflict.what in TABLES else CONFLICTS
