import numpy as np
import pytest

from support.exported import Gltf, export, validator_findings
from support.model_files import corners as corners_of
from support.real_data import real
from support.rendering import draw
from support.tiny_cache import FADE, box_model
from support.tiny_world import HOME, OAK
from tilewright.editor.bench.baseline import UV_ONE, record_vertices
from tilewright.engine import TilewrightError, load_model, workers
from tilewright.engine.exchange.jobs import Cancelled, Watcher
from tilewright.engine.exchange.running import run_export
from tilewright.engine.exchange.scenes import GLB, GLTF, GODOT_GLB, OBJ
from tilewright.engine.gpu.culling import GROUND
from tilewright.engine.osrs.grid import region_box
from tilewright.engine.scenes import obj
from tilewright.engine.world.batch import BLENDED, OPAQUE
from tilewright.engine.world.box import Box
from tilewright.engine.world.selection import Selection

REGION = region_box(HOME)
ODD = 'a"b\\c/../ż語 #1'


def selection(handles=(), box=None):
    (chosen := Selection()).set(handles, box=box)
    return chosen


def share_as_drawn(document, gltf, origin):
    """Of a sample of the triangles that the vertex shaders give, those that the file has, coloured and mapped alike."""
    draw(document)
    runs = [run for which in (OPAQUE, BLENDED, GROUND) for run in record_vertices(document.view, which)]
    drawn, places = np.concatenate(runs).reshape(-1, 3), gltf.corners() + origin
    assert len(places) == len(drawn) > 10_000
    order = np.argsort(places[:, 0, 0])
    places, colours, uvs = places[order], gltf.colours()[order], gltf.corners("TEXCOORD_0")[order]
    keys, found = places[:, 0, 0].copy(), []
    for triangle in np.random.default_rng(1).choice(drawn, 1500, replace=False):
        near = np.arange(*keys.searchsorted(triangle["position"][0, 0] + np.array([-0.03, 0.03])))
        near = near[np.abs(places[near] - triangle["position"]).max((1, 2)) < 0.04]
        alike = np.abs(colours[near] - triangle["colour"]).max((1, 2)) <= 3
        if triangle["material"][0, 2] >= 0:
            alike &= np.abs((uvs[near] - triangle["material"][:, :2] / UV_ONE + 0.5) % 1 - 0.5).max((1, 2)) < 0.01
        found.append(alike.any())
    return np.mean(found)


def test_a_region_is_what_the_viewport_draws(village, show, tmp_path):
    gltf = Gltf(export(village, GLB, tmp_path / "a.glb", REGION))
    assert share_as_drawn(show(village, [HOME]), gltf, (3200, 0, -3200)) > 0.995


def test_lumbridge_is_what_the_viewport_draws_and_is_valid(opened, show, tmp_path):
    gltf = Gltf(path := export(world := opened(real("rev1")), GLB, tmp_path / "a.glb", REGION))
    assert share_as_drawn(show(world, [HOME]), gltf, (3200, 0, -3200)) > 0.995
    assert len(gltf.json["materials"]) < 30
    assert validator_findings(path) == []


def test_a_block_map_is_what_the_viewport_draws(dungeon, show, tmp_path):
    assert share_as_drawn(show(dungeon), Gltf(export(dungeon, GLB, tmp_path / "a.glb")), 0) > 0.995


def test_the_khronos_validator_finds_nothing(village, dungeon, dungeon_folder, tmp_path):
    paths = list(dungeon_folder.rglob("*.glb"))
    for world, part, one in ((village, REGION, "3"), (dungeon, None, "torch")):
        paths += [
            export(world, GLB, tmp_path / f"{world.kind}.glb", part),
            export(world, GLTF, tmp_path / f"{world.kind} #ż.gltf", part, light="none", metres=2.5),
            export(world, GODOT_GLB, tmp_path / f"{world.kind}.godot.glb", part),
            export(world, GLB, tmp_path / f"{world.kind}-one.glb", part, object=one),
        ]
    assert validator_findings(*paths) == []
    paths[-1].write_bytes(paths[-1].read_bytes().replace(b'"VEC3"', b'"VEC2"'))
    assert validator_findings(paths[-1])


def test_objects_are_instances_with_stable_names_in_metres(world, tmp_path):
    before = Gltf(export(world, GLB, tmp_path / "a.glb", REGION))
    with world.edit("More"):
        world.place(OAK, 3201, 3202)
        world.markers.add("zone", (3204, 3206, 0), (2, 4, 1), name=ODD, properties={ODD: "line\nbreak"})
    after = Gltf(export(world, GLB, tmp_path / "a.glb", REGION))
    assert after.nodes.keys() - before.nodes.keys() == {"Oak 0 at 3201,3202,0", "Markers", ODD}
    new, old = after.nodes["Oak 0 at 3201,3202,0"], after.nodes["Oak 0 at 3210,3210,0"]
    assert (new["mesh"], new["extras"]) == (old["mesh"], {"id": OAK, "shape": 10, "rotation": 0})
    box = after.corners(chosen=new["name"].__eq__).reshape(-1, 3)
    expected = [(1.125, 400 / 128, -2.875), (1.875, 400 / 128 + 1, -2.125)]
    assert np.allclose([box.min(0), box.max(0)], expected, atol=0.01)
    assert after.nodes[ODD]["translation"] == [5, 400 / 128, -8]
    extras = {"marker": "zone", "at": [3204, 3206, 0], "size": [2, 1.875, 4], "properties": {ODD: "line\nbreak"}}
    assert after.nodes[ODD]["extras"] == extras


def test_workers_give_the_same_file(world, tmp_path, monkeypatch):
    alone = export(world, GLB, tmp_path / "a.glb", world.block([HOME], 1)).read_bytes()
    monkeypatch.setattr(workers, "MOST_WORKERS", 2)
    assert export(world, GLB, tmp_path / "a.glb", world.block([HOME], 1)).read_bytes() == alone


def test_a_sequence_is_a_morph_target_for_each_pose(world, tmp_path):
    gltf = Gltf(export(world, GLB, tmp_path / "a.glb", REGION))
    (animation,), flag = gltf.json["animations"], gltf.nodes["Flag 3 at 3230,3230,0"]
    (channel,), (sampler,) = animation["channels"], animation["samplers"]
    assert (gltf.json["nodes"][channel["target"]["node"]], sampler["interpolation"]) == (flag, "STEP")
    shifts = np.array([gltf.array(target["POSITION"])[0] for target in gltf.primitives(flag)[0]["targets"]])
    times, weights = gltf.array(sampler["input"])[:, 0], gltf.array(sampler["output"]).reshape(-1, len(shifts))
    assert times[:3] == pytest.approx([0, 0.1, 0.2])
    assert (weights @ shifts)[:3].tolist() == [[0, 0, 0], [8 / 128, 0, 0], [0, 0, 0]]
    assert "animations" not in Gltf(export(world, GLB, tmp_path / "a.glb", REGION, animations=False)).json


def test_with_no_light_colours_are_plain_and_normals_point_out(world, tmp_path):
    gltf = Gltf(export(world, GLB, tmp_path / "a.glb", REGION, light="none", object="0"))
    assert list(gltf.nodes) == ["Oak 0"] and "extensionsUsed" not in gltf.json
    assert len(np.unique(gltf.colours().reshape(-1, 4), axis=0)) == 1
    assert ((gltf.corners("NORMAL") * (gltf.corners() - (0, 0.5, 0))).sum(2) > 0.3).all()


def test_a_face_of_higher_priority_is_lifted_off_the_one_under_it(tiny, opened, tmp_path):
    model = box_model()
    model.faces[1], model.priorities[1] = model.faces[0], 2  # both on the west side
    ids = tiny.box_object(model), tiny.box_object(model, mirror=True)
    for id_ in ids:
        tiny.place(id_, 3240, 3240 + id_, rotation=1)
    gltf = Gltf(export(opened(tiny), GLB, tmp_path / "a.glb", REGION))
    for id_ in ids:
        north = gltf.corners(chosen=lambda name, id_=id_: name.startswith(f"Object {id_} "))[..., 2].max(1)
        assert np.sort(-north - 40.5 - id_)[-2:] == pytest.approx([0.375, 0.375 + 2 / 1024])


def test_what_is_faded_out_at_first_is_left_out(tiny, opened, tmp_path):
    ghost = tiny.box_object(box_model(alpha=0), sequence=tiny.sequence([(32, 0, 0), (0, 0, 0)], [5, 5], kind=FADE))
    tiny.place(ghost, 3240, 3240)
    assert not any("3240" in name for name in Gltf(export(opened(tiny), GLB, tmp_path / "a.glb", REGION)).nodes)


def test_a_selection_of_a_cache(world, tmp_path):
    oak = world.objects(box=(3210, 3210, 3211, 3211), plane=0)[0].handle
    assert len(Gltf(export(world, GLB, tmp_path / "a.glb", selection([oak]))).corners()) == 12
    across = selection([oak], Box((0, 3262, 3200), (1, 3266, 3203)))
    gltf = Gltf(export(world, GLB, tmp_path / "a.glb", across))
    ground = gltf.corners(chosen=lambda name: name.startswith("Ground"))
    assert (len(ground), *ground.max((0, 1))) == (4 * 3 * 2, 4, 400 / 128, 0)


def test_a_selection_of_a_block_map_is_closed_where_it_is_cut(level, tmp_path):
    corners = Gltf(export(level, GLB, tmp_path / "a.glb", selection(box=Box((1, 0, 1), (3, 1, 3))))).corners()
    assert (len(corners), np.linalg.det(corners).sum() / 6) == (2 * 16, pytest.approx(4))


def test_collision_follows_the_flags_and_lamps_are_lights(level, tmp_path):
    gltf = Gltf(export(level, GODOT_GLB, tmp_path / "a.godot.glb", metres=2))
    hull = gltf.corners(chosen="Solid cubes 0,0,0-colonly".__eq__)
    assert np.linalg.det(hull).sum() / 6 == pytest.approx(8 * (16 - 1 + 1 + 1))  # less one, a lamp, a solid empty cell
    bench = gltf.corners(chosen="bench collision at 0,1,1-colonly".__eq__)
    assert np.allclose([bench.min((0, 1)), bench.max((0, 1))], [(0, 2, 2), (2, 4, 8)], atol=1e-5)
    assert gltf.nodes["Lamp at 3,1,3"]["translation"] == [7, 3, 7]
    assert [light["range"] for light in gltf.json["extensions"]["KHR_lights_punctual"]["lights"]] == [24]


def test_an_obj_has_the_same_triangles_and_its_textures(dungeon, tmp_path):
    part = Box((16, 0, 8), (26, 16, 20))
    gltf = Gltf(export(dungeon, GLB, tmp_path / "a.glb", part, light="none"))
    mesh = load_model(export(dungeon, OBJ, tmp_path / "my #1 map.obj", part, light="none"))
    assert not mesh.warnings and any(material.image is not None for material in mesh.materials)
    assert len(mesh.triangles) == len(gltf.corners())
    for axis in range(3):
        assert np.allclose(
            np.sort(corners_of(mesh)[..., axis], None), np.sort(gltf.corners()[..., axis], None), 0, 1e-3
        )


def test_names_stay_text_in_an_obj(tiny, opened, tmp_path):
    tiny.place(tiny.box_object(name='x\nv 9 9 9 "#/..\\'), 3240, 3240)
    path = export(opened(tiny), OBJ, tmp_path / "out" / "a.obj", Box((0, 3240, 3240), (1, 3241, 3241)))
    names = [line.split() for line in path.read_text(encoding="utf-8").splitlines() if line.startswith("o ")]
    assert names[1:] == [["o", "x_v_9_9_9____..__4_at_3240,3240,0"]]
    assert sorted(each.name for each in path.parent.iterdir()) == ["a.mtl", "a.obj"]


@pytest.mark.parametrize(
    ("format", "part", "options", "message"),
    [
        (GLB, region_box(1), {}, "nothing to see"),
        (GLB, REGION, {"object": "99"}, "has no object 99"),
        (GLB, REGION, {"object": "oak"}, "is no id"),
        (GLB, REGION, {"object": "model 99"}, "missing"),
        (GLTF, REGION, {"metres": -1}, "cannot be -1 metres"),
        (OBJ, REGION, {}, "at most 100 triangles"),
    ],
)
def test_a_refusal_leaves_the_earlier_output(world, tmp_path, monkeypatch, format, part, options, message):
    monkeypatch.setattr(obj, "MOST_TRIANGLES", 100)
    (out := tmp_path / "out").mkdir()
    (path := out / f"a{format.suffixes[0]}").write_text("earlier")
    with pytest.raises(TilewrightError, match=message):
        export(world, format, path, part, **options)
    assert [each.read_text() for each in out.iterdir()] == ["earlier"]


def test_it_can_be_cancelled_part_of_the_way(world, tmp_path):
    class Impatient(Watcher):
        def progress(self, share, step):
            if share and share < 1:
                raise Cancelled

    with pytest.raises(Cancelled):
        run_export(world, GLB, tmp_path / "out" / "a.glb", world.block([HOME], 1), watcher=Impatient())
    assert not (tmp_path / "out").exists()
