"""Encoding the village as a cache."""

import hashlib
import json
import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

from tilewright.engine.files import new_folder, write_synced
from tilewright.engine.osrs import definitions as ids
from tilewright.engine.osrs.cache import GroupWrite, Key, name_hash
from tilewright.engine.osrs.cache.disk.disk_store import DiskStore
from tilewright.engine.osrs.cache.save_plan import plan_new_store
from tilewright.engine.osrs.demo.floors import Paving, Soil
from tilewright.engine.osrs.demo.library import Library
from tilewright.engine.osrs.demo.site import Site
from tilewright.engine.osrs.demo.textures import Texture, paint
from tilewright.engine.osrs.demo.village import build_village
from tilewright.engine.osrs.formats.floors import encode_overlay, encode_underlay
from tilewright.engine.osrs.formats.frames import Frame, encode_base, encode_frame
from tilewright.engine.osrs.formats.locations import encode_locations
from tilewright.engine.osrs.formats.models.encoder import encode_model
from tilewright.engine.osrs.formats.objects import encode_object
from tilewright.engine.osrs.formats.sequences import Sequence, encode_sequence
from tilewright.engine.osrs.formats.sprites import encode_sprite
from tilewright.engine.osrs.formats.terrain import encode_terrain
from tilewright.engine.osrs.formats.textures import encode_texture
from tilewright.engine.osrs.formats.varbits import encode_varbit
from tilewright.engine.osrs.regions.map_groups import MAPS

_PLAIN_REGION = 51, 49


def write_demo(folder: Path) -> None:
    """Writes the village and its `xteas.json` into an absent or empty folder: all of it, or nothing."""
    with new_folder(folder, "the demo village") as draft:
        site = build_village()
        maps, keys = _maps(site)
        groups = [*maps, *_definitions(site.library), *_animations(site.library), *_textures()]
        # Not Cache.create, whose errors would name the draft and not the folder asked for.
        DiskStore.create(draft, plan_new_store(groups))
        write_synced(draft / "xteas.json", json.dumps(keys, indent=2).encode() + b"\n")


def _maps(site: Site) -> tuple[list[GroupWrite], list[dict[str, object]]]:
    """The groups, and the entries of the key file."""
    groups: list[GroupWrite] = []
    keys: list[dict[str, object]] = []
    for x, y, terrain, locations in site.regions():
        groups.append(GroupWrite(MAPS, len(groups), {0: encode_terrain(terrain)}, f"m{x}_{y}"))
        group, name = len(groups), f"l{x}_{y}"
        key = None if (x, y) == _PLAIN_REGION else _key_for(name)
        groups.append(GroupWrite(MAPS, group, {0: encode_locations(locations)}, name, key))
        if key:
            address = {"archive": MAPS, "group": group, "name_hash": name_hash(name), "name": name}
            keys.append({**address, "mapsquare": x << 8 | y, "key": key})
    return groups, keys


def _key_for(name: str) -> Key:
    return struct.unpack_from(">4i", hashlib.sha256(name.encode()).digest())


def _definitions(library: Library) -> Iterator[GroupWrite]:
    yield _group(ids.CONFIGS, ids.UNDERLAYS, (encode_underlay(soil.value) for soil in Soil))
    yield _group(ids.CONFIGS, ids.OVERLAYS, (encode_overlay(paving.value) for paving in Paving))
    yield _group(ids.CONFIGS, ids.OBJECT_DEFINITIONS, map(encode_object, library.objects))
    yield _group(ids.CONFIGS, ids.VARBITS, map(encode_varbit, library.varbits))
    for number, model in enumerate(library.models):
        yield _group(ids.MODELS, number, [encode_model(model)])


def _animations(library: Library) -> Iterator[GroupWrite]:
    """A motion's base, group of frames and sequence all share its id."""
    sequences = []
    for number, motion in enumerate(library.motions):
        slots, count = tuple(range(len(motion.base.types))), len(motion.poses)
        yield _group(ids.BASES, number, [encode_base(motion.base)])
        yield _group(
            ids.FRAMES, number, (encode_frame(Frame(number, slots, pose), motion.base) for pose in motion.poses)
        )
        sequences.append(Sequence(tuple((number, file) for file in range(count)), (motion.ticks,) * count, count))
    yield _group(ids.CONFIGS, ids.SEQUENCES, map(encode_sequence, sequences))


def _textures() -> Iterator[GroupWrite]:
    painted = [paint(texture) for texture in Texture]
    yield _group(ids.TEXTURES, 0, (encode_texture(definition) for definition, _ in painted))
    for definition, sprite in painted:
        yield _group(ids.SPRITES, definition.sprite, [encode_sprite(sprite)])


def _group(index: int, group: int, files: Iterable[bytes]) -> GroupWrite:
    return GroupWrite(index, group, dict(enumerate(files)))
