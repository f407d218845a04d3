import json

import pytest

from tilewright.engine import TilewrightError
from tilewright.engine.blocks.tileset import load_tileset
from tilewright.engine.merging import merge_paths


def cube(name, **keys):
    return {"name": name, "cube": True, **keys}


A, B, C = map(cube, "abc")
RAMP, MODEL = cube("a", collisionShape="ramp-1x1x1"), cube("a", collisionModel="far/away.obj")


@pytest.mark.parametrize(
    ("ours", "theirs", "merged", "note"),
    [
        ([cube("a", light=3), B], [cube("a", alpha=True), B, C], [cube("a", alpha=True, light=3), B, C], None),
        ([cube("z", id="a"), B], [cube("a", light=3)], [cube("z", id="a", light=3)], None),
        ([B, A], [A, cube("b", light=3)], [cube("b", light=3), A], None),
        ([A, B, C], [B, C], [B, C], None),
        ([cube("a", light=3), B], [cube("a", light=4), B], [cube("a", light=3), B], '"light" of "a"'),
        ([B], [cube("a", light=4), B], [B], "which ours removed"),
        ([cube("a", light=3), B], [B], [B, cube("a", light=3)], "which ours changed"),
        ([A, B, C], [A, B, cube("c", light=4)], [A, B, cube("c", light=4), cube("c 2")], 'now "c 2"'),
        ([MODEL, B], [RAMP, B], [MODEL, B], "do not go with ours"),
    ],
)
def test_three_files(folder, ours, theirs, merged, note):
    paths = [
        folder.write(f"{n}.json", {"version": 1, "tiles": tiles}) for n, tiles in enumerate(([A, B], ours, theirs))
    ]
    outcome = merge_paths(*paths, out := folder.path / "out.json")
    assert json.loads(out.read_text(encoding="utf-8")) == {"version": 1, "tiles": merged}
    assert [note in each for each in outcome.notes] == ([True] if note else [])


def test_a_foreign_file_is_left_as_it_is(folder):
    base, ours, theirs = (folder.write(f"{n}.json", {"tiles": [cube("a", light=n)]}) for n in range(3))
    before = ours.read_bytes()
    with pytest.raises(TilewrightError, match="own format"):
        merge_paths(base, ours, theirs, ours)
    assert ours.read_bytes() == before


def test_unsaved_edits_and_a_changed_file_give_a_tile_set_that_opens_with_every_tile(folder):
    twins = cube("b", id="old"), cube("c", id="old")
    tiles = folder.tileset(A, *twins, version=1).with_properties(["a"], collision_model="far/away.obj")
    folder.write("tiles.json", {"version": 1, "tiles": [RAMP, *twins, cube("d")]})
    saved = load_tileset(tiles.reloaded().save().path)
    assert saved.names == ("a", "b", "c", "d")
    assert saved.definition("a").collision_model == "far/away.obj"
