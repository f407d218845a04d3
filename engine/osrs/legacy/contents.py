"""A 317 store under Old School's indexes and groups. A map's group is twice its region, plus 1 for the locations."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs import definitions as osrs
from tilewright.engine.osrs.cache import GroupChange, GroupRemoval, GroupWrite, Key, name_hash, region_name_hashes
from tilewright.engine.osrs.cache.group import join_files
from tilewright.engine.osrs.cache.names import find_hashes
from tilewright.engine.osrs.cache.store import TABLES_INDEX, Step, Store
from tilewright.engine.osrs.formats.sprites import Sprite, encode_sprite
from tilewright.engine.osrs.formats.textures import encode_texture
from tilewright.engine.osrs.legacy import configs
from tilewright.engine.osrs.legacy.asset_saving import config_with, joined_steps, with_models
from tilewright.engine.osrs.legacy.files import CONFIG, FRAME_SETS, MEDIA, MODEL_FILES, TEXTURE_PICTURES, LegacyFiles
from tilewright.engine.osrs.legacy.frame_sets import FrameSet
from tilewright.engine.osrs.legacy.jag import JagArchive
from tilewright.engine.osrs.legacy.map_index import MapIndex
from tilewright.engine.osrs.legacy.pictures import decode_sprite, texture_of
from tilewright.engine.osrs.legacy.saving import MAP_FILES, VERSION_LIST, plan_map_save
from tilewright.engine.osrs.regions.map_groups import LOCATIONS, MAPS, TERRAIN

_TEXTURE_IDS = 256  # each texture's sprite has the same id, and the named sprites follow
_NAMED_SPRITES = dict(enumerate(("mapscene", "mapfunction"), _TEXTURE_IDS))
_OBJECTS = osrs.CONFIGS, osrs.OBJECT_DEFINITIONS
_FILE_INDEXES = {osrs.MODELS: MODEL_FILES, osrs.FRAMES: FRAME_SETS, osrs.BASES: FRAME_SETS}
_ARCHIVES = {osrs.CONFIGS: [CONFIG], osrs.SPRITES: [MEDIA, TEXTURE_PICTURES], osrs.TEXTURES: [TEXTURE_PICTURES]}


class LegacyContents:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._files = files = LegacyFiles(store)
        self._group_ids: dict[int, Array] = {}
        self._configs: dict[int, tuple[Callable[..., Mapping[int, bytes]], tuple[str, ...]]] = {
            osrs.UNDERLAYS: (configs.underlay_files, ("flo.dat",)),
            osrs.OVERLAYS: (configs.overlay_files, ("flo.dat",)),
            osrs.OBJECT_DEFINITIONS: (configs.object_files, ("loc.dat", "loc.idx")),
            osrs.NPCS: (configs.npc_files, ("npc.dat", "npc.idx")),
            osrs.SEQUENCES: (lambda data: configs.sequence_files(data, files.frame_of), ("seq.dat",)),
            osrs.VARBITS: (configs.varbit_files, ("varbit.dat",)),
        }

    def group_ids(self, index: int) -> Array:
        if index not in self._group_ids:
            self._group_ids[index] = np.array(self._list(index), np.int64)
        return self._group_ids[index]

    def stored_ids(self, index: int) -> Array:
        groups = self.group_ids(index)
        if index != MAPS:
            return np.array(self.store.stored_groups(MODEL_FILES), np.int64) if index == osrs.MODELS else groups
        return groups[np.isin(list(map(self._map_file, groups.tolist())), self.store.stored_groups(MAP_FILES))]

    def is_named(self, index: int) -> bool:
        return index in (MAPS, osrs.SPRITES)

    def find_all(self, index: int, name_hashes: Array) -> Array:
        groups = self.group_ids(index) if self.is_named(index) else np.empty(0, np.int64)
        if index == MAPS:
            return find_hashes(name_hashes, _map_hashes()[groups], groups)
        groups = groups[groups >= _TEXTURE_IDS]
        return find_hashes(name_hashes, np.array([name_hash(_NAMED_SPRITES[id_]) for id_ in groups.tolist()]), groups)

    def identity(self, index: int, group: int) -> int:
        if index == MAPS:
            return self._files.checksum(MAP_FILES, self._map_file(group))
        if index in _FILE_INDEXES:
            return self._files.checksum(_FILE_INDEXES[index], group)
        if index == osrs.CONFIGS and group in self._configs:  # they share an archive, which any new object changes
            with suppress(TilewrightError):
                return zlib.crc32(b"".join(self._files.entry(CONFIG, name) for name in self._configs[group][1]))
        return self.index_checksum(index)

    def index_checksum(self, index: int) -> int:
        archives = _ARCHIVES.get(index, [VERSION_LIST] if index in (MAPS, *_FILE_INDEXES) else [])
        return sum(self._files.checksum(TABLES_INDEX, archive) for archive in archives) & 0xFFFFFFFF

    def open_group(self, index: int, group: int, key: Key | None) -> tuple[bytes, None]:
        return join_files(self.files(index, group, key)), None

    def files(self, index: int, group: int, key: Key | None) -> Mapping[int, bytes]:
        group = int(group)
        if index == osrs.MODELS:
            return {0: self._files.file(MODEL_FILES, group)}
        if index == MAPS and group >> 1 in self._map_files:
            return {0: self._files.file(MAP_FILES, self._map_file(group))}
        if index in (osrs.FRAMES, osrs.BASES):
            frames = FrameSet(self._files.file(FRAME_SETS, group))
            return frames.frame_files(group) if index == osrs.FRAMES else {0: frames.base_file()}
        if index == osrs.CONFIGS and group in self._configs:
            translate, names = self._configs[group]
            return translate(*(self._files.entry(CONFIG, name) for name in names))
        if index == osrs.SPRITES:
            return {0: encode_sprite(self._sprite(group))}
        if (index, group) == (osrs.TEXTURES, 0):
            return self._textures()
        raise TilewrightError(f"{self.store.data_path} has no group {group} in index {index}.")

    def plan(self, changes: Sequence[GroupChange]) -> list[Step]:
        maps: dict[int, dict[int, bytes] | None] = {}
        models: dict[int, bytes | None] = {}
        config: Step = {}
        for change in changes:
            if change.index == osrs.MODELS:
                models[change.group] = change.files[0] if isinstance(change, GroupWrite) else None
            elif (change.index, change.group) == _OBJECTS and isinstance(change, GroupWrite):
                config = config_with(self._files, osrs.stored_files(self.files(*_OBJECTS, None)), change)
            elif change.index != MAPS:
                raise TilewrightError(
                    f"Only maps, objects and models can be saved into {self.store.data_path}, which is a 317 store."
                )
            elif isinstance(change, GroupRemoval):
                maps.setdefault(change.group >> 1, None)
            else:
                region, kind = divmod(_map_group(change.name) if change.name else int(change.group), 2)
                maps[region] = (maps.get(region) or {}) | {kind: change.files[0]}
        with self._files.reading(f"archive {VERSION_LIST}"):
            archive = self._files.archive(VERSION_LIST)
            listed, model_files = with_models(archive, models) if models else (None, {})
            steps = plan_map_save(self.store, JagArchive(listed) if listed else archive, maps) if maps else []
            return joined_steps(steps, listed, model_files, config)

    def _list(self, index: int) -> Sequence[int] | Array:
        if index == osrs.MODELS and self._files.has(VERSION_LIST, "model_version"):  # with those not yet downloaded
            versions = self._files.entry(VERSION_LIST, "model_version")
            listed = np.flatnonzero(np.frombuffer(versions, ">u2", len(versions) // 2))
            return np.union1d(listed, self.store.stored_groups(MODEL_FILES))
        if index in _FILE_INDEXES:
            return self.store.stored_groups(_FILE_INDEXES[index])
        if index == MAPS:
            return [2 * region + kind for region in sorted(self._map_files) for kind in (0, 1)]
        if index == osrs.CONFIGS:
            return [group for group, (_, names) in self._configs.items() if self._files.has(CONFIG, names[0])]
        if index == osrs.SPRITES:
            return [id_ for id_ in range(max(_NAMED_SPRITES) + 1) if self._files.has(*_sprite_entry(id_))]
        return [0] if index == osrs.TEXTURES else []

    @cached_property
    def _map_files(self) -> dict[int, list[int]]:
        with self._files.reading(f"archive {VERSION_LIST}"):
            return MapIndex.decode(self._files.entry(VERSION_LIST, "map_index")).files_by_region()

    def _map_file(self, group: int) -> int:
        return self._map_files[group >> 1][group & 1]

    def _sprite(self, id_: int) -> Sprite:
        archive, name = _sprite_entry(id_)
        return decode_sprite(self._files.entry(archive, name), self._files.entry(archive, "index.dat"))

    def _textures(self) -> dict[int, bytes]:
        textures = {}
        for id_ in range(_TEXTURE_IDS):
            with suppress(TilewrightError):
                textures[id_] = encode_texture(texture_of(id_, self._sprite(id_)))
        return textures


def _sprite_entry(id_: int) -> tuple[int, str]:
    return (MEDIA, f"{_NAMED_SPRITES[id_]}.dat") if id_ in _NAMED_SPRITES else (TEXTURE_PICTURES, f"{id_}.dat")


def _map_hashes() -> Array:
    """By group."""
    return np.column_stack([region_name_hashes(TERRAIN), region_name_hashes(LOCATIONS)]).ravel()


def _map_group(name: str) -> int:
    x, y = map(int, name[1:].split("_"))
    return 2 * (x << 8 | y) + name.startswith(LOCATIONS)
