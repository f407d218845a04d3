"""Damage to any file gives a result or a TilewrightError. Models and a cache's own files have tests of their own."""

import base64
import json
import struct
import zipfile
from contextlib import closing, suppress
from io import BytesIO

import msgspec
import numpy as np
import pytest
from PIL import Image

from support.cache_layouts import LAYOUTS, jag
from support.kills import states_during
from support.mutation import damaged, file_survives, mutated, mutated_tree, survives
from support.tiny_world import CRATE, HOME, KEY, OAK
from tilewright.editor.panels.objects.favourites import Favourites
from tilewright.editor.plugins.finding import disabled
from tilewright.editor.settings import Settings, load_settings, save_settings
from tilewright.editor.world_map.bookmarks import add_bookmark, bookmark_file, read_bookmarks
from tilewright.engine import load_prefab, open_world, tools
from tilewright.engine.blocks.tileset import load_tileset
from tilewright.engine.exchange.builtin import FORMATS
from tilewright.engine.exchange.piece import put_fitted
from tilewright.engine.exchange.running import run_export, run_import
from tilewright.engine.images import decode_image
from tilewright.engine.merging import merge_paths
from tilewright.engine.osrs.cache import Cache, container, saves
from tilewright.engine.osrs.cache.group import GroupFiles, join_files
from tilewright.engine.osrs.cache.keys import read_key_file
from tilewright.engine.osrs.cache.reference_table import decode_table, encode_table
from tilewright.engine.osrs.downloads import servers
from tilewright.engine.osrs.formats.map_elements import decode_element_sprite, decode_scene_sprite
from tilewright.engine.osrs.formats.npcs import decode_npc
from tilewright.engine.osrs.legacy.jag import JagArchive
from tilewright.engine.osrs.legacy.map_index import MapIndex
from tilewright.engine.osrs.tools.floors import add_overlay
from tilewright.engine.osrs.world_map.places import Place
from tilewright.engine.world.journal.file import JournalFile, beginning, framed
from tilewright.engine.world.journal.recorder import Recorder
from tilewright.engine.world.journal.replay import Replay
from tilewright.engine.world.tools.heightmap import NOTE, read_heightmap


def picture(kind="PNG", **options):
    Image.fromarray(np.arange(192, dtype=np.uint8).reshape(8, 8, 3)).save(data := BytesIO(), kind, **options)
    return data.getvalue()


def use_cache(path):
    with open_world(path) as world:
        world.objects(), world.warnings, world.about()
        with world.edit("Oak"):
            world.place(OAK, 3201, 3201)
            world.markers.add("zone", (3200, 3200, 0))
        world.save()


def use_map(path):
    with open_world(path) as world:
        corner = world.bounds.overlap(world.box_of((0, 0, 0, 16, 8, 16)))
        world.copy(corner).turned(1), world.objects(), world.warnings, world.tile_light[0, 0, 0]
        world.save()


UNPACKED = {
    **{
        f"container {kind}": (
            container.pack(b"words " * 20, kind),
            lambda data: container.unpack(container.without_trailer(data)),
        )
        for kind in range(3)
    },
    "group": (join_files({0: b"oak", 3: b"yew", 4: b""}), lambda data: dict(GroupFiles(data, np.array([0, 3, 4])))),
    "jag": (jag({"a": b"oak" * 9}, False), lambda data: JagArchive(data)["a"]),
    "whole jag": (jag({"a": b"oak" * 9}, True), lambda data: JagArchive(data)["a"]),
    "map index": (
        bytes.fromhex("3232 0001 0002 00 3233 0003 0004 01"),
        lambda data: MapIndex.decode(data).files_by_region(),
    ),
    "npc": (
        bytes.fromhex("01 02 0102 0304 02 496d7000 28 01 0001 0002 6a 0005 ffff 01 ffff 0009 66 0003 00"),
        decode_npc,
    ),
    "map element": (
        bytes.fromhex("01 0005 03 4100 00"),
        lambda data: (decode_element_sprite(data), decode_scene_sprite(data)),
    ),
    **{
        kind: (picture(kind), lambda data: decode_image(data, "a"))
        for kind in ("PNG", "JPEG", "BMP", "GIF", "TGA", "WEBP")
    },
}


@pytest.mark.parametrize("name", UNPACKED)
def test_what_lies_behind_a_checksum(name):
    survives(*UNPACKED[name], 100)


def test_a_reference_table(world):
    stored = world.files.cache._snapshot.store.read(255, 5)
    assert survives(container.unpack(stored), lambda data: encode_table(decode_table(data)), 300)


@pytest.mark.parametrize(
    ("layout", "names"),
    [
        ("disk store", ["main_file_cache.dat2", "main_file_cache.idx5", "main_file_cache.idx255", "xteas.json"]),
        ("disk store", ["tilewright-markers.json", "tilewright-components.json", "tilewright-changes.json"]),
        ("flat files from 237", ["255/5.dat", f"5/{HOME}.dat"]),
        ("317 store", ["main_file_cache.dat", "main_file_cache.idx0", "main_file_cache.idx4"]),
        ("flatcache", ["5.flatcache", "2.flatcache"]),
    ],
)
def test_a_cache(tiny, tmp_path, annotate, layout, names):
    path = LAYOUTS[layout](tiny, tmp_path / "cache")
    with open_world(path) as world:
        with world.edit("Notes"):
            annotate(world, (3200, 3200, 0))
            if layout != "flatcache":
                world.place(OAK, 3202, 3202)
        world.save()

    def read():
        with open_world(path) as world:
            return world.objects(), world.warnings

    for name in names:
        file_survives(path / name, read if layout == "flatcache" else lambda: use_cache(path), 4)


@pytest.mark.parametrize("layout", ["disk store in a zip", "flat files in a tar"])
def test_an_archive(tiny, tmp_path, layout):
    path = LAYOUTS[layout](tiny, tmp_path / "user" / "cache")
    assert file_survives(path, lambda: open_world(path).close(), 20)


@pytest.mark.parametrize("layout", ["disk store", "flat files"])
def test_the_journal_and_the_record_of_a_save(tiny, tmp_path, layout):
    path = LAYOUTS[layout](tiny, tmp_path / "cache")
    cut_off = states_during(lambda: use_cache(path), path, tear=False)[-2]
    assert file_survives(cut_off / "tilewright-saves" / "journal.json", lambda: use_cache(cut_off), 8)

    def restore():
        saves.saves_of(path), saves.restore(path), saves.saves_of(path), saves.compact(path)
        with closing(Cache(path)) as cache:
            cache.group_ids(5)

    assert file_survives(path / "tilewright-saves" / "000001.json", restore, 15)


def test_a_project_with_conflicts(world, tmp_path, annotate):
    world.save_as_project(base := tmp_path / "base")
    for number, name in enumerate(("ours", "theirs"), 1):
        with open_world(base) as side:
            with side.edit(name):
                side.heights[0, 3200, 3200] += 8 * number
                side.overlays[0, 3201, 3200] = add_overlay(side, number)
                side.place(tools.clone_object(side, OAK), 3200 + number, 3200)
                side.remove(side.objects(id=CRATE)[0])
                annotate(side, (3200, 3200 + number, 0))
            side.save_as(tmp_path / name)
    path = tmp_path / "merged"
    assert merge_paths(base, tmp_path / "ours", tmp_path / "theirs", path).conflicts

    def damage(data, chance):
        with suppress(ValueError):
            json.loads(data)
            return damaged(data, chance)
        lines = data.splitlines()
        at = chance.randrange(len(lines))
        return b"\n".join([*lines[:at], damaged(lines[at], chance), *lines[at + 1 :]])

    for file in sorted(file for file in path.rglob("*.json*") if ".tilewright" not in file.parts):
        file_survives(file, lambda: use_cache(path), 5, damage)


def test_key_files(tmp_path):
    with zipfile.ZipFile(archive := BytesIO(), "w", zipfile.ZIP_DEFLATED) as keys:
        keys.writestr(zipfile.ZipInfo(f"{HOME}.txt"), "1\n2\n3\n4\n", zipfile.ZIP_DEFLATED)
    entries = [{"mapsquare": HOME, "key": KEY}, {"name": "l50_51", "keys": KEY}, {"name_hash": 5, "key": KEY}]
    for name, data in {
        "list.json": json.dumps(entries).encode(),
        "object.json": json.dumps({HOME: KEY}).encode(),
        f"{HOME}.txt": b"1\n-2\n3\n4\n",
        "keys.zip": archive.getvalue(),
        "keys.dat": struct.pack(">5i", HOME, *KEY),
    }.items():
        (path := tmp_path / name).write_bytes(data)
        assert file_survives(path, lambda path=path: read_key_file(path), 30)


@pytest.mark.parametrize("name", ["test.map.json", "hut.prefab.json", "tiles.json"])
def test_a_block_map(level, name):
    file_survives(level.path.with_name(name), lambda: use_map(level.path), 12)


def test_the_maps_and_prefabs_of_gdx_tilemap3d(level):
    cells = base64.b64encode(struct.pack(">hH2xB3b3xI", 1, 1, 0, 0, 0, 0, 0) * 64).decode()
    sides = "Width", "Height", "Depth"
    chunked = {f"chunk{side}": 4 for side in sides} | {f"{side.lower()}InChunks": 1 for side in sides}
    for keys in (
        {"chunks": [cells], "lightingMode": "simple"} | chunked,
        {"data": cells} | {s.lower(): 4 for s in sides},
    ):
        (path := level.path.with_name("his.json")).write_text(json.dumps(keys))
        assert file_survives(path, lambda path=path: use_map(path), 20)


def test_a_tile_set_and_its_atlases(tmp_path):
    grid = {"autogrid": True, "x": 0, "y": 0, "tileWidth": 4, "tileHeight": 4, "numTilesX": 2, "numTilesY": 2}
    size, colour = {"x": 2, "y": 1, "z": 1}, {"r": 1, "g": 0.5, "b": 0, "a": 1}
    tiles = [
        {"name": "a", "cube": True, "texture": 1, "faces": ["ALL"], "color": colour, "light": 3, "translucency": 0.5},
        {"name": "b", "cube": True, "texture": "top", "textureAtlas": "sheet.xml", "collisionShape": "ramp-1x1x1"},
        {"name": "c", "model": "c.obj", "footprint": size, "root": {"x": 1}, "opaqueSides": ["TOP"], "kit": "k"},
        "d.tilemesh",
    ]
    files = {
        "tiles.json": {"version": 1, "textureAtlas": "atlas.json", "kits": {"k": {"cellSize": 2}}, "tiles": tiles},
        "atlas.json": {"texture": "sheet.png", "tiles": [grid, {"x": 0, "y": 0, "width": 8, "height": 8}]},
        "d.tilemesh": {"cube": True, "textures": {"top": 0, "left": 4}, "faces": ["TOP", "LEFT"]},
        "sheet.xml": b'<TextureAtlas imagePath="sheet.png"><SubTexture name="top" x="0" y="4" width="4" height="4"/>'
        b"</TextureAtlas>",
        "sheet.png": picture(),
        "c.obj": b"v 0 0 0\nv 2 0 0\nv 0 2 1\nf 1 2 3\n",
    }
    (folder := tmp_path / "set").mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data if isinstance(data, bytes) else json.dumps(data).encode())

    def build():
        tileset = load_tileset(folder / "tiles.json")
        for name in tileset.names:
            tileset.piece(name), tileset.fingerprint(name)
        return tileset.warnings, tileset.encoded()

    assert not build()[0]
    for name in files:
        file_survives(folder / name, build, 12)


def test_an_osrs_prefab(world, tmp_path):
    (folder := tmp_path / "prefabs").mkdir()
    world.copy((3209, 3209, 3212, 3212)).save(path := folder / "a.prefab.json")

    def paste():
        with world.edit("Paste"):
            world.paste(load_prefab(path), (3240, 3240), turns=1, mirror=True)
        world.undo()

    assert file_survives(path, paste, 40)


def test_a_heightmap(tmp_path):
    from PIL.PngImagePlugin import PngInfo

    def read(note):
        (text := PngInfo()).add_text(NOTE, note)
        (path := tmp_path / "a.png").write_bytes(picture(pnginfo=text))
        read_heightmap(path)

    assert survives(b'{"version": 1, "at": [1, 2], "heights": [0, 9.5]}', read, 60)
    read(b'{"version": 1}')
    assert file_survives(tmp_path / "a.png", lambda: read_heightmap(tmp_path / "a.png"), 100)


@pytest.mark.parametrize("kind", ["world", "level"])
@pytest.mark.parametrize("format", [each for each in FORMATS if each.read and each.write], ids=lambda each: each.name)
def test_each_format_that_is_exported_and_imported(request, tmp_path, kind, format):
    world = request.getfixturevalue(kind)
    if not format.suits(world.kind):
        return
    box = world.box_of((3200, 3200, 3264, 3264) if kind == "world" else (0, 0, 0, 16, 8, 16))
    if format.name in ("prefab", "osrs-model", "jmap") and kind == "world":
        box = world.box_of((3210, 3210, 3212, 3211))
    (folder := tmp_path / "out").mkdir()
    options = {"object": OAK} if format.name == "osrs-model" else {}
    run_export(world, format, path := folder / f"12850{''.join(format.suffixes[:1])}", box, options)
    written = sorted(file for file in folder.rglob("*") if file.is_file())

    def read():
        at = [3200, 3200] if kind == "world" else [0, 0, 0]
        if piece := run_import(world, format, path if path.exists() else written[0], at).piece:
            put_fitted(world, piece, at, {}, skip_missing=True)
        while world.modified:
            world.undo()

    for file in written[:3]:
        file_survives(file, read, 6)


@pytest.mark.parametrize("kind", ["world", "level"])
def test_the_journal_of_edits(request, tmp_path, annotate, kind):
    """Each frame keeps a true checksum, which would otherwise stop all damage at the door."""
    world = request.getfixturevalue(kind)
    recorder = Recorder(world, tmp_path / "Recovery")
    with world.edit("All"):
        if kind == "world":
            world.flags[0, 3200, 3200] = 1
            world.place(OAK, 3200, 3200)
            world.copy_region(13107, 13362)
        else:
            world.resize((17, 8, 16))
            world.set_tileset(world.tileset.with_name("mist", "fog"))
            world.link("hut.prefab.json", (2, 2, 9))
        annotate(world, (5, 5, 0), "Shop")
    recorder.close(keep=True)
    (path,) = (tmp_path / "Recovery").glob("*.journal")
    head, (step,) = JournalFile(path).head(), JournalFile(path).steps(dict)
    world.undo()

    def replay(data):
        path.write_bytes(data)
        try:
            replay = Replay(world, JournalFile(path))
            list(replay.steps()), replay.notes(), world.warnings
        finally:
            while world.modified:
                world.undo()

    def damage(data, chance):
        if chance.random() < 0.1:
            return mutated(data, chance)
        tree = mutated_tree(msgspec.msgpack.decode(msgspec.msgpack.encode(step)), chance)
        try:
            return beginning(head) + framed(tree)
        except UnicodeError:
            return damaged(data, chance)

    assert survives(path.read_bytes(), replay, 40, damage)


def test_the_users_own_files(tmp_path):
    home = tmp_path / "home"
    (settings := Settings(closed_panels=["a"], keys={"Save": ("F2",)})).remember(tmp_path, None)
    save_settings(settings)
    add_bookmark(tmp_path, Place("Bank", 3200, 3200, 0))
    Favourites().toggle(7)
    (home / "plugins.json").write_text('{"version": 1, "disabled": ["a"]}')
    file_survives(home / "settings.json", lambda: save_settings(load_settings()[0]), 100)
    file_survives(home / "favourites.json", lambda: Favourites().toggle(8), 40)
    file_survives(home / "plugins.json", disabled, 40)
    file_survives(
        bookmark_file(tmp_path), lambda: (read_bookmarks(tmp_path), add_bookmark(tmp_path, Place("A", 1, 1, 0))), 60
    )


def test_an_archives_list_of_caches(monkeypatch):
    entry = {"id": 5, "scope": "runescape", "game": "oldschool", "environment": "live", "language": "en", "size": 9}
    entry |= {"builds": [{"major": 1, "minor": None}], "timestamp": "2013-02-22T00:00:00Z", "disk_store_valid": True}
    entry |= dict.fromkeys(["valid_indexes", "indexes", "valid_groups", "groups", "valid_keys", "keys"], 1)

    def read(data):
        monkeypatch.setattr(servers, "fetch", lambda *_: data)
        return list(servers._read_index("", "") or ()), list(servers._read_folder("", "") or ())

    data = json.dumps([entry]).encode()
    assert read(data)[0]
    survives(data, read, 300)
