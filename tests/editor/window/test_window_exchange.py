import struct

from support.game_models import box_obj
from support.tiny_world import CRATE, EAST, rows, state
from tilewright.engine import Format, open_world

FLAT = bytes([82, 1, 20]) * 4096 + bytes(3 * 4096)  # underlay 0 at height 160
OBJECTS = bytes([2, 67, 43, 0, 98, 6, 40, 0, 0])  # a crate at 1, 2, and object 99 at 0, 5


def test_a_model_becomes_an_object_is_placed_and_reaches_a_server(editor, tmp_path):
    editor.menu("File", "Import...")
    editor.type(str(box_obj(tmp_path / "Chest.obj", high=(1, 1, 1), colour="0 0 1")))
    editor.keys("Enter")
    editor.step(3)
    editor.click("Import")
    editor.settle()
    editor.click(editor.tile(3233, 3230))
    editor.keys("Ctrl+S", "Ctrl+Shift+E")
    assert editor.shows("Changed: 1 region, 1 model, 1 object.")
    editor.menu("content", "Loose files and the cache")
    editor.fill("Folder", server := tmp_path / "server", enter=False)
    editor.click("Ship")
    assert editor.dialog is None and "read back the same" in editor.app.notices[-1].text
    assert b"\x02Chest\0" in (server / "objects/4.dat").read_bytes()
    assert struct.unpack(">HH", (server / "models/4.dat").read_bytes()[-18:-14]) == (8, 12)

    editor.click(editor.tile(3235, 3230))
    editor.keys("Ctrl+Shift+E")  # as before, and without a save
    with open_world(server / "cache") as served:
        assert sorted((obj.x, obj.y) for obj in served.objects(name="chest")) == [(3233, 3230), (3235, 3230)]
    assert (server / "maps/l50_50.dat").read_bytes().endswith(b"\x88\x5f\x28\x80\x81\x28\0\0")


def test_dropped_regions_show_as_a_ghost_until_they_are_imported(editor, tmp_path):
    world, before = editor.world, state(editor.world)
    for name, data in (("m50_50.dat", FLAT), ("l50_50.dat", OBJECTS), ("cut.pack", b"\0\0\0\1")):
        (tmp_path / name).write_bytes(data)
    editor.drop(tmp_path / "cut.pack")
    assert editor.dialog == "Not imported" and editor.shows("cut short")
    editor.keys("Esc")
    for agreed in (False, True):
        editor.drop(tmp_path / "m50_50.dat", tmp_path / "l50_50.dat")
        assert editor.shows("unnamed (99)")
        editor.click("Go on")
        assert (world.heights[0, 3200, 3200], editor.history) == (160, []) and editor.shows("replaces 1 region")
        editor.click("East")
        assert world.heights[0, 3263:3265, 3200].tolist() == [400, 160]
        editor.keys("Enter" if agreed else "Esc")
        assert (state(world) != before, editor.tool.name) == (agreed, "Select")
    assert rows(world.objects(region=EAST)) == [(CRATE, 3265, 3202, 0, 10, 3)]
    assert len(editor.history) == 1 and all(tool.name != "Place regions" for tool in editor.app.tools)
    editor.keys("Ctrl+Z")
    assert state(world) == before

    world.copy((3230, 3230, 3231, 3231)).save(tmp_path / "flag.prefab.json")
    editor.drop(tmp_path / "flag.prefab.json")
    assert (editor.tool.name, len(editor.app.documents)) == ("Stamp", 1)


def test_an_export_shows_progress_and_is_cancelled(editor, tmp_path, monkeypatch):
    def write(job):
        job.path.write_text(str(job.box.low))
        while endless:
            job.progress(0.5, "Pondering")

    endless, out = False, tmp_path / "out"
    out.mkdir()
    editor.app.add_format(Format("slow", "Slow", ".slow", write=write))
    editor.keys("Ctrl+E")
    editor.menu("Format", "Slow  (.slow)")
    editor.fill("File", out / "a")
    assert (out / "a.slow").read_text() == "(0, 3200, 3200)"

    (out / "a.slow").write_text("earlier")
    endless = True
    editor.keys("Ctrl+E")
    assert editor.shows("a.slow exists")
    with monkeypatch.context() as patch:
        patch.setattr(editor, "settle", lambda: editor.step(4))
        editor.keys("Enter")
        assert editor.shows("Pondering")
        editor.keys("Esc")
    editor.settle()
    assert editor.dialog is None
    assert {path.name: path.read_text() for path in out.iterdir()} == {"a.slow": "earlier"}
