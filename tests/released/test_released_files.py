"""What a release stored still opens whole. The expected values are those that were given to it."""

import json
import shutil
from dataclasses import dataclass

import pytest
from imgui_bundle import imgui
from msgspec.structs import astuple

from support.commands import run  # noqa: F401
from support.driver import drive  # noqa: F401
from tilewright.editor.commands import all_commands, keys_of
from tilewright.editor.exchange.destinations import destination_of
from tilewright.editor.panels.objects.favourites import Favourites
from tilewright.editor.plugins.finding import disabled
from tilewright.editor.scripting.transcript import History
from tilewright.editor.settings import load_settings
from tilewright.editor.world_map.bookmarks import read_bookmarks
from tilewright.engine import Colour, Placement, load_prefab, open_world, saved, tools
from tilewright.engine.ecs.saving import Declared
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.world.journal.leftovers import leftovers
from tilewright.engine.world.journal.replay import Replay
from tilewright.engine.world.merging.conflicts import CONFLICTS

# ruff: noqa: F811
HILL = 0, 3205, 3206
PROPERTIES = {"text": "é", "count": 3, "share": 0.5, "on": True, "glow": Colour("#ff8000")}


@dataclass(frozen=True)
class Loot:
    gold: int = 0
    words: tuple[str, ...] = ()


@pytest.fixture(autouse=True)
def _loot(monkeypatch):
    monkeypatch.setattr(Declared, "classes", {})
    saved(Loot)


def loot_in(world):
    return [(placement.name, loot) for _, (placement, loot) in world.query(Placement, Loot)]


def markers_in(world):
    return [(m.name, m.kind, m.at, m.size, m.rotation, m.npc, dict(m.properties)) for m in world.markers]


def floors_at(world, tile):
    layers = "heights", "underlays", "overlays", "overlay_shapes", "overlay_rotations", "flags"
    return [getattr(world, layer)[tile] for layer in layers]


def assert_edited_cache(world):
    assert world.regions == [12850, 12851] and world.heights[0, 3230, 3300] == 80
    assert floors_at(world, HILL) == [480, 1, 0, 5, 3, 4] and floors_at(world, (0, 3206, 3206)) == [400, 0, -1, 0, 0, 0]
    assert (world.definitions.underlays[1].rgb, world.definitions.overlays[0].rgb) == (0x102030, 0x405060)
    placed = sorted((obj.name, obj.x, obj.y, obj.plane, obj.shape, obj.rotation) for obj in world.objects())
    assert placed == [("Old oak", 3210, 3210, 0, 10, 0), ("Sail", 3206, 3207, 1, 10, 2)]
    assert len(decode_models([world.definitions.model_file(2)])[0].vertices) == 3
    assert loot_in(world) == [("Sail", Loot(25, ("a", "b")))]
    assert markers_in(world) == [
        ("Guard", "spawn", (3205, 3207, 0), (1, 1, 1), 1, 7, PROPERTIES),
        ("Yard", "zone", (3220, 3220, 0), (4, 3, 1), 0, None, {}),
    ]
    assert not world.warnings


def assert_edited_map(world):
    assert (world.size, world.light_settings) == ((16, 4, 8), tools.LightSettings("full", 9, 2))
    assert world.tiles[:7, 0, 1].tolist() == [1, 1, 1, 0, 3, 3, 0] and world.root_of((5, 0, 1)) == (4, 0, 1)
    assert (world.rotations[1, 0, 1], world.tints[1, 0, 1], world.flags[1, 0, 1] & 256) == (3, 0x11223344, 256)
    assert world.flag_names[256] == "Lava"
    links = [(link.path.name, link.at, link.turns) for link in world.links]
    assert links == [("room.prefab.json", (13, 0, 2), 1), ("room.prefab.json", (10, 0, 5), 0)]
    assert world.tiles[13, 0, 2:4].tolist() == [1, 0] and world.tiles[10:12, 0, 5].tolist() == [1, 1]
    lamp, ramp = sorted(world.objects(), key=lambda obj: obj.name)  # the second link's lamp was taken away
    assert (lamp.name, lamp.x, lamp.y, lamp.z) == ("lamp", 13, 0, 3)
    assert (ramp.x, ramp.y, ramp.z, ramp.offset, ramp.rotation, ramp.tint) == (2, 1, 1, (0.25, 0, -0.25), 1, 0xFF8000FF)
    assert loot_in(world) == [("ramp", Loot(25, ("a", "b")))]
    assert markers_in(world) == [("Guard", "spawn", (1, 1, 1), (1, 1, 1), 1, None, PROPERTIES)]
    assert not world.warnings


@pytest.mark.parametrize("name", ["cache", "project"])
def test_a_cache_with_its_side_files_and_a_project(samples, name):
    with open_world(samples / name) as world:
        assert_edited_cache(world)


def test_where_a_project_s_base_was_found(samples):
    (samples / "deeper").mkdir()
    with open_world(shutil.move(samples / "project", samples / "deeper")) as world:
        assert world.heights[HILL] == 480


def test_a_block_map_and_its_tile_set(samples):
    with open_world(samples / "blocks/keep.map.json") as world:
        assert_edited_map(world)
        stone, lamp, _, ramp = map(world.tileset.definition, world.tileset.names)
        assert (stone.texture, stone.joins, stone.join_weight) == (1, "rock", 2)
        assert (lamp.light, lamp.translucency, lamp.collidable, lamp.color.g) == (12, 0.25, False, 0.5)
        assert (ramp.model, ramp.kit, ramp.collision_shape) == ("kit/ramp.obj", "kit", "ramp-1x1x1")
        assert not world.tileset.warnings


def test_a_map_still_knows_a_tile_that_was_renamed_by_hand(samples):
    tileset = samples / "blocks/tiles.json"
    tileset.write_bytes(tileset.read_bytes().replace(b'"bench"', b'"seat"'))
    with open_world(samples / "blocks/keep.map.json") as world:
        assert world.name_of(world.tiles[4, 0, 1]) == "seat"


def test_prefabs_of_both_kinds_and_a_heightmap(samples):
    with open_world(samples / "cache") as world, world.edit("Paste"):
        world.paste(load_prefab(samples / "cache.prefab.json"), (3240, 3240))
        assert floors_at(world, (0, 3240, 3240)) == [480, 1, 0, 5, 3, 4]
        assert [(obj.x, obj.y, obj.plane) for obj in world.objects(box=(3240, 3240, 3243, 3242))] == [(3241, 3241, 1)]
    with open_world(samples / "blocks/empty.map.json") as world, world.edit("Paste"):
        world.paste(load_prefab(samples / "blocks/room.prefab.json"), (3, 1, 3))
        assert world.tiles[2:6, 1, 3].tolist() == [0, 1, 1, 0]
        assert [(obj.name, obj.x) for obj in world.objects()] == [("lamp", 4)]
    with open_world(samples / "base") as world, world.edit("Shape"):
        tools.import_heightmap(world, samples / "hill.png")
        assert world.heights[0, 3204:3207, 3206].tolist() == [400, 480, 400]


def test_recovery_journals_of_both_kinds(samples):
    found = {leftover.head.kind: leftover for leftover in leftovers(samples / "home/Recovery")}
    for kind, assert_edited in (("osrs", assert_edited_cache), ("blocks", assert_edited_map)):
        assert found[kind].edits[:2] == ["Ground", "Things"]
        with open_world(found[kind].head.world_path) as world, found[kind].claimed() as file:
            list((replay := Replay(world, file)).steps())
            assert_edited(world)
            assert not replay.notes()
            assert kind == "osrs" or world.tileset.definition("lamp").light == 14


def test_earlier_saves(samples, run):
    for name in ("cache", "flat"):
        assert run("restore", name).status == 0
        with open_world(samples / name) as world:
            assert (world.heights[HILL], world.regions, len(world.markers)) == (400, [12850, 13106], 0)
    assert "Ground, Things" in run("restore", "blocks/keep.map.json", "--list").out
    assert run("restore", "blocks/keep.map.json").status == 0
    with open_world(samples / "blocks/keep.map.json") as world:
        assert world.size == (12, 4, 8) and not world.objects()


def test_saves_that_were_cut_off(samples):
    (samples / "cache/tilewright-saves/000001.json").rename(samples / "cache/tilewright-saves/journal.json")
    (samples / "cache/tilewright-markers.json").unlink()
    with open_world(samples / "cache") as world:
        assert_edited_cache(world)
    with open_world(samples / "project-cut-off") as world:
        assert world.heights[HILL] == 480
    with open_world(samples / "map-cut-off/cut.map.json") as world:
        assert world.name_of(world.tiles[1, 1, 1]) == "moss"


def test_conflicts(samples):
    def sides(name, aspect):
        with open_world(samples / name) as world:
            (conflict,) = world.store.values[CONFLICTS]
        return conflict.at, [json.loads(side)[aspect] for side in (conflict.base, conflict.ours, conflict.theirs)]

    shutil.copy(samples / "tilewright-conflicts.json", samples / "cache")
    for name in ("cache", "project-in-conflict"):
        assert sides(name, "height_bytes") == ((3205, 3206, 0), [400 // 8, 480 // 8, 560 // 8])
    assert sides("blocks/conflict.map.json", "tiles") == ((1, 0, 1), ["", "stone", "lamp"])


def test_what_was_changed_and_shipped(samples, run):
    def shipped(world, folder):
        assert run("ship", world, "-o", folder, "--force").status == 0
        return json.loads((samples / folder / "tilewright-shipment.json").read_bytes())["changed"]

    changed = {"regions": [12850, 12851, 13106], "models": [2], "objects": [0, 2], "underlays": [1], "overlays": [0]}
    assert shipped("cache", "elsewhere") == changed
    (samples / "project/regions/13106.jsonl").unlink()  # so that only the last shipment knows of this region
    assert shipped("project", "server") == changed


def test_the_item_ids_of_a_godot_project(samples, run):
    def ids(file):
        return {(item["tile"], item["tint"]): item["id"] for item in json.loads(file.read_bytes())["items"]}

    (folder := samples / "game/tilewright").mkdir(parents=True)
    shutil.copy(samples / "godot/items.json", folder)
    assert run("export", "blocks/conflict.map.json", "-o", "game", "--format", "godot").status == 0
    assert ids(folder / "items.json").items() >= ids(samples / "godot/items.json").items()


def test_the_user_s_own_files(samples):
    settings, warning = load_settings()
    (recent,) = settings.recent
    assert (warning, settings.window, astuple(recent.view)) == (None, (1000, 600), ((1, 2, 3), 0.5, 0.25, 0, 1))
    assert (samples / "cache").samefile(recent.path) and (samples / "cache/xteas.json").samefile(recent.keys)
    assert astuple(settings.display)[:9] == (5, True, True, 150, 0x102030, True, 80, 1.5, True)
    assert [(each.name, each.x, each.y, each.plane) for each in read_bookmarks(samples / "cache")] == [
        ("Home", 3205, 3206, 1)
    ]
    assert (Favourites().ids, disabled(), History().step(-1, "")) == ((1, 0), {"folder:snow"}, "print(a)")
    destination = destination_of(samples / "project")
    assert (samples / "server").samefile(destination.folder)
    assert destination.options == {"content": "both", "collision": True}


def test_keys_and_layout_and_the_names_that_they_go_by(samples, drive):
    shutil.rmtree(samples / "home/Recovery")
    app = drive(samples / "base").app
    commands = {command.id: command for command in all_commands(app)}
    assert set((samples / "commands.txt").read_text("utf-8").splitlines()) <= commands.keys()
    assert set((samples / "panels.txt").read_text("utf-8").splitlines()) <= app.panels.keys()
    keys = [keys_of(app, commands[id_]) for id_ in ("Undo", "Fly forward", "Select tool", "Eyedropper tool (osrs)")]
    assert keys == [("F9",), ("I",), ("F10",), ()]
    assert app.panels["Console"].open and not app.panels["History"].open
    moved, beside = map(imgui.internal.find_window_by_name, ("Inspector", "Objects"))
    assert moved.dock_id == beside.dock_id != 0
