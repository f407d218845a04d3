import json

import pytest

from tilewright.engine.blocks.tileset import Colour, empty_tileset, load_tileset
from tilewright.engine.errors import ChangedOnDiskError, TilewrightError

A, B, C = ({"name": name, "cube": True} for name in "abc")
UNIT = ((0, 0, 0), (1, 1, 1))


def test_a_change_shares_what_it_leaves_alone(folder):
    old = folder.tileset(A, B, C)
    before = old.piece("a")
    new = old.with_properties(["b", "c"], light=4)
    assert new.piece("a") is before
    assert [each.piece("b").filling(0).light[0] for each in (old, new)] == [0, 4]
    assert new.piece("b").mesh is old.piece("b").mesh
    assert new.with_properties(["a"], color=Colour(r=1)).piece("a").cube.colour == (255, 0, 0, 255)
    assert (old.modified, new.modified, new.with_properties(["b", "c"], light=0).modified) == (0, 1, 0)


def test_lists_change(folder):
    tiles = folder.tileset(A, B, C)
    assert tiles.with_duplicates(["a"]).names == ("a", "a 2", "b", "c")
    assert tiles.with_moved(["c", "a"], 1).names == ("b", "a", "c")
    assert tiles.without(["b"]).with_added([{"model": "x/pot.obj"}]).names == ("a", "c", "pot")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda tiles: tiles.with_properties(["a"], light=99), "0 to 15"),
        (lambda tiles: tiles.with_properties(["a"], ligth=1), 'Did you mean "light"'),
        (lambda tiles: tiles.with_properties(["a"], translucency=float("nan")), "0 to 1"),
        (lambda tiles: tiles.with_properties(["a"], cube=False), "no shape"),
        (lambda tiles: tiles.with_name("a", "b"), "already"),
        (lambda tiles: tiles.with_name("a", "x\ny"), "line of text"),
        (lambda tiles: tiles.without(["q"]), 'no tile "q"'),
    ],
)
def test_bad_changes_are_refused(folder, change, words):
    with pytest.raises(TilewrightError, match=words):
        change(folder.tileset(A, B))


def test_saving_rebases_paths_and_writes_a_tile_a_line(folder):
    folder.boxes("art/Pot.obj", UNIT)
    old = folder.tileset({"model": "art\\pot.obj"}, {"cube": True, "texture": "gone.png", "faces": ["ALL"]})
    with pytest.raises(TilewrightError, match="not in Tilewright's own format"):
        old.save()
    piece, new = old.piece("pot"), old.save(folder.path / "out" / "new.json")
    assert new.path.read_text().splitlines() == [
        "{",
        '  "version": 1,',
        '  "tiles": [',
        '    {"name": "pot", "model": "../art/Pot.obj"},',
        '    {"name": "gone", "cube": true, "texture": "../gone.png"}',
        "  ]",
        "}",
    ]
    assert (new.foreign, new.modified, new.changed_files(), new.piece("pot")) == (False, False, [], piece)


def test_a_changed_or_unrelated_file_is_not_overwritten(folder):
    tiles = folder.tileset(A, version=1)
    folder.write("tiles.json", "{ broken")
    for path in (None, folder.write("other.json", "mine")):
        with pytest.raises(ChangedOnDiskError):
            tiles.reloaded().save(path)
    assert load_tileset(tiles.save(overwrite=True).path).names == ("a",)


def test_a_version_from_before_a_save_can_be_saved(folder):
    old = folder.tileset(A, B, version=1)
    old.without(["a"]).save()
    assert (old.modified, old.changed_files()) == (True, [])
    assert load_tileset(old.save().path).names == ("a", "b")


def test_models_and_images_reload_and_missing_ones_arrive(folder):
    model = folder.boxes("m.obj", UNIT)
    old = folder.tileset({"model": "m.obj"}, {"cube": True, "texture": "late.png"}, A).with_properties(["m"], light=3)
    pieces = [old.piece(name) for name in old.names]
    assert old.reloaded() is old
    folder.boxes("m.obj", UNIT, UNIT)
    image = folder.image("late.png", (1, 2, 3, 255))
    assert old.changed_files() == [image, model]
    new = old.reloaded()
    assert (len(new.piece("m").mesh.triangles), new.definition("m").light, new.piece("late").problem) == (24, 3, None)
    assert (new.piece("a"), old.piece("m"), new.changed_files()) == (pieces[2], pieces[0], [])


def test_a_reloaded_file_is_merged_with_unsaved_edits(folder):
    ours = folder.tileset(A, B, C, version=1).with_properties(["a"], light=3).without(["b"]).with_name("c", "z")
    ours = ours.with_added([A | {"name": "mine"}])
    folder.tileset(A | {"alpha": True}, B, C, A | {"name": "theirs"}, version=1)
    new = ours.reloaded()
    assert new.names == ("a", "z", "theirs", "mine")
    assert json.loads(new.save().path.read_text())["tiles"][0] == A | {"alpha": True, "light": 3}


def test_a_half_written_file_is_only_warned_of(folder):
    tiles = folder.tileset(A)
    folder.write("tiles.json", '{"tiles": [')
    tiles = tiles.reloaded()
    assert (tiles.names, tiles.changed_files()) == (("a",), [])
    assert "never closed" in tiles.warnings[0]


def test_a_missing_tile_set_is_read_when_it_appears(folder):
    tiles = empty_tileset(folder.path / "tiles.json")
    assert tiles.piece("a").problem
    folder.tileset(A)
    assert tiles.reloaded().piece("a").problem is None
