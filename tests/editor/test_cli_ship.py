"""`tilewright ship`, and the story of a model that reaches a server."""

import gzip
import hashlib
import json
import struct

import numpy as np
import pytest

from support.cache_layouts import LAYOUTS
from support.commands import read_png, run
from support.real_data import facts, real, writable_copy
from support.tiny_world import CRATE, EAST, HOME, KEY, NORTH, SHORE, tiny
from tilewright.engine import Colour, open_world
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.shipping import content
from tilewright.engine.osrs.shipping.shipping import ship
from tilewright.engine.osrs.tools.floors import add_underlay

__all__ = ["run", "tiny"]

PYRAMID = "v -.5 0 -.5\nv .5 0 -.5\nv .5 0 .5\nv -.5 0 .5\nv 0 1 0\nf 1 5 2\nf 2 5 3\nf 3 5 4\nf 4 5 1\n"
NAME = 'a "b" ../c\\д'
NEW = 12852


@pytest.fixture
def cache(tiny, tmp_path):
    return tiny.write(tmp_path / "cache")


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def change(path, work):
    with open_world(path) as world:
        with world.edit("Change"):
            work(world)
        world.save()


def test_a_model_becomes_an_object_is_placed_and_reaches_a_server(run, cache, tmp_path):
    (tmp_path / "Pyramid.obj").write_text(PYRAMID)
    made = json.loads(run("import", "Pyramid.obj", cache, "--json").out)
    (tmp_path / "place.py").write_text(f"world.place({made['object']}, 3265, 3266, rotation=1)")
    assert run("run", "place.py", cache, "--save").status == 0
    done = run("ship", cache, "-o", "server", "--content", "both", "--json")
    assert done.status == 0, done
    files = files_in(tmp_path / "server")
    model, definition = files[f"models/{made['model']}.dat"], files[f"objects/{made['object']}.dat"]
    assert [name for name in sorted(files) if name.startswith("maps/")] == ["maps/l51_51.dat", "maps/m51_51.dat"]
    assert files["maps/l51_51.dat"] == bytes([made["object"] + 1, 1 * 64 + 2 + 1, 10 * 4 + 1, 0, 0])
    assert struct.unpack(">HH", model[-18:-14]) == (5, 4)  # the footer's vertices and faces
    assert b"\x02Pyramid\0" in definition
    assert struct.pack(">BBH", 5, 1, made["model"]) in definition
    listed = json.loads(files.pop("tilewright-shipment.json"))["files"]
    assert listed == {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    with open_world(tmp_path / "server/cache") as served:  # it finds the keys that were shipped beside it
        assert [(obj.x, obj.y) for obj in served.objects(name="pyramid")] == [(3265, 3266)]
        assert (len(served.objects()), served.warnings) == (7, [])
    assert run("ship", cache).out.startswith("Shipped 1 region, 1 model, 1 object to ")


def test_every_output(run, cache, tmp_path):
    def work(world):
        world.underlays[0, 3200, 3200] = add_underlay(world, 0x102030)
        world.flags[0, 3201, 3202] = 1
        world.create_region(NEW)
        world.markers.add("spawn", (3240, 3241, 0), name=NAME, rotation=1, properties={"says": "a\nb"})
        world.markers.add("zone", (3200, 3210, 0), (2, 3, 1), properties={"fog": Colour("#203040")})

    change(cache, work)
    flags = "--map-files", "gz", "--map-names", "group", "--collision", "--minimaps"
    assert run("ship", cache, "-o", "server", *flags).status == 0
    files, saved = files_in(tmp_path / "server"), Cache(cache)
    for name, key in (("m50_50", None), ("l50_50", KEY), ("m50_52", None), ("l50_52", None)):
        group = saved.find(5, name)
        assert gzip.decompress(files[f"maps/{group}.gz"]) == saved.read(5, group, key)
    saved.close()
    assert files["underlays/1.dat"] == b"\x01\x10\x20\x30\0"
    keys = {entry["mapsquare"]: tuple(entry["key"]) for entry in json.loads(files["xteas.json"])}
    assert keys == {HOME: KEY, NORTH: KEY[::-1]} | dict.fromkeys((NEW, EAST, SHORE), (0, 0, 0, 0))
    (spawn,), (zone,) = (json.loads(files[f"{name}.json"])[name] for name in ("spawns", "zones"))
    assert (spawn["name"], spawn["y"], spawn["facing"], spawn["properties"]) == (NAME, 3241, "east", {"says": "a\nb"})
    assert (zone["kind"], zone["length"], zone["properties"]) == ("zone", 3, {"fog": "#203040ff"})
    words = np.frombuffer(files[f"collision/{HOME}.bin"], ">u4").reshape(4, 64, 64)
    assert (words[0, 1, 2], words[0, 10, 10], words[0, 5, 5]) == (0x200000, 0x20100, 0)
    picture = read_png(tmp_path / f"server/minimaps/{EAST}_0.png")
    assert (picture.shape, picture[128, 128].argmax()) == ((256, 256, 3), 1)  # grass


@pytest.mark.parametrize(
    ("dialect", "name", "part"),
    [
        ("runelite", "xteas.json", b'{"region":12850,"keys":[1,-2,3,4]}'),
        ("object", "xteas.json", b'"12850": [1,-2,3,4]'),
        ("text", "xteas/12850.txt", b"1\n-2\n3\n4\n"),
        ("binary", "xteas.dat", struct.pack(">H4i", HOME, *KEY)),
    ],
)
def test_keys_come_in_the_servers_dialect(run, cache, tmp_path, dialect, name, part):
    assert run("ship", cache, "-o", "server", "--key-file", dialect).status == 0
    assert part in (tmp_path / "server" / name).read_bytes()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_ships_its_unsaved_edits(tiny, tmp_path, monkeypatch, layout):
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path / "home"))
    with open_world(LAYOUTS[layout](tiny, tmp_path / "user" / "cache")) as world:
        with world.edit("Change"):
            world.create_region(NEW)
            world.delete_region(SHORE)
            world.place(CRATE, 3201, 3330)
        ship(world, tmp_path / "server", {"content": "both"})
        assert world.modified
    assert (tmp_path / "server/maps/l50_52.dat").read_bytes() == bytes([2, 67, 40, 0, 0])
    with open_world(tmp_path / "server/cache") as served:
        assert (served.regions, len(served.objects(id=CRATE))) == ([HOME, NORTH, NEW, EAST], 2)


def test_keys_that_only_the_server_has_are_kept(run, cache, tmp_path):
    (tmp_path / "server").mkdir()
    (cache / "xteas.json").rename(tmp_path / "server/xteas.json")
    assert run("ship", cache, "-o", "server", "--key-file", "object").status == 0
    assert json.loads((tmp_path / "server/xteas.json").read_text())[str(HOME)] == list(KEY)


@pytest.mark.parametrize(("dialect", "name"), [("object", "xteas.json"), ("text", f"xteas/{EAST}.txt")])
def test_the_servers_keys_are_not_written_over_unread(run, cache, tmp_path, dialect, name):
    (theirs := tmp_path / "server" / name).parent.mkdir(parents=True)
    theirs.write_text('{"12345": [1, 2, 3, 4], "12346": [5, 6')
    assert "only the server has" in run("ship", cache, "-o", "server", "--key-file", dialect).refusal
    assert files_in(tmp_path / "server") == {name: b'{"12345": [1, 2, 3, 4], "12346": [5, 6'}
    theirs.write_text("")
    assert run("ship", cache, "-o", "server", "--key-file", dialect).status == 0


def test_it_is_remembered_and_clears_up_only_after_itself(run, cache, tmp_path):
    assert "-o" in run("ship", cache).refusal
    change(cache, lambda world: world.create_region(NEW))
    assert run("ship", cache, "-o", "server", "--map-files", "pack", "--no-markers").status == 0
    (tmp_path / "server/maps/mine.pack").write_text("mine")
    change(cache, lambda world: (world.delete_region(NEW), world.place(CRATE, 3270, 3205)))
    assert "cannot remove" in run("ship", cache).err
    files = files_in(tmp_path / "server")
    assert sorted(files) == [f"maps/{EAST}.pack", "maps/mine.pack", "tilewright-shipment.json", "xteas.json"]
    assert json.loads(files["tilewright-shipment.json"])["removed"]["regions"] == [NEW]


def test_a_project_ships_what_differs_from_its_base(run, cache, tmp_path):
    assert run("project", "mine", "--base", cache).status == 0
    before = files_in(cache)
    change(tmp_path / "mine", lambda world: world.place(CRATE, 3270, 3205))
    assert run("ship", "mine", "-o", "server", "--content", "both").status == 0
    assert sorted(files_in(tmp_path / "server/maps")) == ["l51_50.dat", "m51_50.dat"]
    with open_world(tmp_path / "server/cache") as served:
        assert len(served.objects(id=CRATE, region=EAST)) == 1
    assert "being edited" in run("ship", "mine", "-o", tmp_path).refusal
    assert files_in(cache) == before


def test_errors_stop_it_unless_forced(run, cache, tmp_path):
    (tmp_path / "l50_50.dat").write_bytes(bytes([100, 6, 40, 0, 0]))  # object 99, which has no definition
    assert run("import", "l50_50.dat", cache).status == 0
    done = run("ship", cache, "-o", "server", "--json")
    assert (done.status, json.loads(done.out)["shipped"], "3200, 3205, 0" in done.err) == (1, False, True)
    assert not (tmp_path / "server").exists()
    assert run("ship", cache, "-o", "server", "--force").status == 0


def test_what_reads_back_wrong_is_not_shipped(run, cache, tmp_path, monkeypatch):
    change(cache, lambda world: world.place(CRATE, 3270, 3205))
    assert run("ship", cache, "-o", "server", "--content", "both").status == 0
    before = files_in(tmp_path / "server")
    change(cache, lambda world: world.place(CRATE, 3271, 3205))
    monkeypatch.setattr(content, "locations_file", lambda *_: before["maps/l51_50.dat"])
    assert "l51_50.dat did not read back" in run("ship", cache).refusal
    assert files_in(tmp_path / "server") == before


def test_a_real_region_reaches_the_server_byte_for_byte(run, tmp_path):
    cache = writable_copy("rev1", tmp_path / "cache")
    change(cache, lambda world: world.place(1276, 3222, 3222))
    done = run("ship", cache, "-o", "server", "--content", "both", "--collision")
    assert done.status == 0, done
    files = files_in(tmp_path / "server")
    assert hashlib.sha256(files["maps/m50_50.dat"]).hexdigest() == facts("rev1")["regions"]["12850"]["terrain_sha256"]
    theirs = {entry["name"]: entry for entry in json.loads(real("samples/keys/mixed-fields.json").read_text())}
    ours = [entry for entry in json.loads(files["xteas.json"]) if entry["name"] in theirs]
    assert ours and all(entry["name_hash"] == theirs[entry["name"]]["name_hash"] for entry in ours)
