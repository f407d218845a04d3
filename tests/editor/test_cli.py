"""The commands, as scripts call them."""

import json
import shutil
import sys

import numpy as np
import pytest

from support.commands import read_png, run, run_apart
from support.real_data import facts, real
from support.rendering import difference, extent_of
from support.tiny_cache import TinyCache, box_model
from tilewright.engine import open_world

__all__ = ["run"]

KEY = (1, -2, 3, 4)
HOME, NORTH, EAST = 12850, 12851, 13106
BOX_FACES, REGION_FACES = 12, 2 * 64 * 64
on_mesa = pytest.mark.skipif(sys.platform != "linux", reason="needs Mesa and EGL")
WORLD_COMMANDS = [("info", "--json"), ("render", "-o", "out.png"), ("bench", "--json"), ("edit",)]


@pytest.fixture
def cache(tmp_path):
    """Three level regions in an L. HOME has a key, a blue north-west corner, and two crates, of which one walks."""
    tiny = TinyCache()
    home = tiny.region(HOME, key=KEY)
    tiny.region(NORTH), tiny.region(EAST)
    home.overlays[0, :8, 60:] = tiny.overlay(0x0000C0)
    home.overlays[1, 32:40, :8] = 0
    crate, steps = box_model((128, 128, 128)), tiny.sequence([(0, 0, 0), (512, 0, 0)], [50, 50], 2)
    tiny.place(tiny.box_object(crate, sequence=steps, random_start=False), 3220, 3220)
    tiny.place(tiny.box_object(crate), 3221, 3230, plane=1)
    tiny.place(1, 3270, 3210)
    return tiny.write(tmp_path / "my caché")


def figures(outcome):
    assert outcome.status == 0, outcome
    return json.loads(outcome.out)


@pytest.fixture
def render(run, cache, tmp_path):
    def render_one(*options):
        assert run("render", cache, "-o", "out.png", *options) == (0, "", "")
        return read_png(tmp_path / "out.png")

    return render_one


def where(image, channel):
    """The extent of the pixels in which red (0) or blue (2) is the strongest."""
    return extent_of((image.argmax(2) == channel) & (image.max(2) > 40))


@pytest.mark.parametrize(
    ("options", "regions", "objects"),
    [
        ([], 3, 3),
        (["--at", HOME], 1, 2),
        (["--at", "3270,3263"], 1, 1),
        (["--at", "3270, 3263", "--radius", 1], 3, 3),
        ([f"--at={NORTH}", "--radius=0"], 1, 0),
    ],
)
def test_info_counts_the_world_or_a_block(run, cache, options, regions, objects):
    triangles = regions * REGION_FACES + objects * BOX_FACES + 2 * 64 * (objects > 1)
    expected = {"kind": "osrs", "regions": regions, "objects": objects, "triangles": triangles, "warnings": []}
    assert figures(run("info", cache, *options, "--json")).items() >= {**expected, "layout": "disk store"}.items()


def test_info_without_json_prints_a_figure_a_line(run, cache):
    lines = [line.split() for line in run("info", cache / "main_file_cache.idx5", "--at", NORTH).out.splitlines()]
    assert lines[:2] == [["kind", "osrs"], ["layout", "disk", "store"]] and lines[2][0] == "revision"
    assert lines[3:] == [["regions", "1"], ["objects", "0"], ["triangles", "8,192"]]


def test_info_agrees_with_an_independent_reader_of_a_real_cache(run):
    block = facts("rev1")["blocks"]["lumbridge"]
    found = figures(run("info", real("rev1"), "--at", 12850, "--radius", 2, "--json"))
    assert (found["regions"], found["objects"]) == (block["regions"], block["objects"])
    assert found["triangles"] == pytest.approx(block["terrain_triangles"] + block["object_triangles"], rel=0.03)


def test_new_writes_a_demo_that_opens_and_never_writes_over_files(run, tmp_path):
    assert run("new", "a village", "--kind", "osrs").status == 0
    with open_world(tmp_path / "a village") as world:
        assert world.objects(name="oak")
        assert not world.warnings
    before = contents(tmp_path)
    assert "new or empty folder" in run("new", "a village").refusal
    assert contents(tmp_path) == before


@pytest.mark.parametrize("view", ["top", "minimap"])
def test_a_plan_is_exactly_the_chosen_regions_with_north_up(render, view):
    one = render("--view", view, "--at", HOME, "--size", "128x64", "--plane", 0)
    assert one.shape == (64, 128, 3)
    assert one.any(2).all()
    assert where(one, 2) == (0, 0, 16, 4)
    nine = render("--view", view, "--at", HOME, "--radius", 1, "--size", "192x192", "--plane", 0)
    assert where(nine, 2) == (64, 64, 72, 68)
    assert (nine.any(2) == np.kron([[0, 1, 0], [0, 1, 1], [0, 0, 0]], np.ones((64, 64)))).all()


@pytest.mark.parametrize(
    ("view", "shape"), [("perspective", (720, 1280)), ("top", (1024, 1024)), ("minimap", (256, 256))]
)
def test_each_view_has_its_usual_size(render, view, shape):
    assert render("--view", view, "--at", HOME).shape == (*shape, 3)


def test_plane_is_the_highest_shown(render):
    top = "--view", "top", "--at", HOME, "--size", "64x64"
    assert where(render(*top, "--plane", 0), 0) == (20, 43, 21, 44)
    assert where(render(*top, "--plane", 1), 0) == where(render(*top), 0) == (20, 33, 22, 44)


@pytest.mark.parametrize(("time", "x"), [([], 20), (["--time", 0.9], 20), (["--time", 1.1], 24), (["--time", 2.1], 20)])
def test_time_is_seconds_into_the_animations(render, time, x):
    assert where(render("--view", "top", "--at", HOME, "--size", "64x64", "--plane", 0, *time), 0)[0] == x


def test_a_camera_is_in_world_tiles_with_a_vertical_angle(render):
    # From 10 tiles south of the crate's face, where 90 degrees are 20 tiles high: 10 pixels a tile.
    image = render("--eye", "3220,3210,1", "--look", "3220,3220,1", "--fov", 90, "--size", "300x200", "--plane", 0)
    assert where(image, 0) == (150, 100, 160, 110)


def test_a_camera_may_look_straight_down_or_past_the_edge_of_the_world(render):
    image = render("--eye", "3220,3220,11", "--look", "3220,3220,0", "--fov", 90, "--size", "200x200", "--plane", 0)
    assert where(image, 0) == (100, 90, 110, 100)
    image = render("--eye", "3220,3210,1", "--look", "3220,9000,1", "--fov", 90, "--size", "300x200", "--plane", 0)
    assert where(image, 0) == (150, 100, 160, 110)


def contents(folder):
    return {
        path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in [folder, *folder.rglob("*")]
    }


def test_opening_and_rendering_write_nothing_into_the_cache(run, render, cache):
    before = contents(cache)
    assert run("info", cache).status == 0
    for view in ("perspective", "top", "minimap"):
        render("--view", view, "--size", "32x32")
    assert contents(cache) == before


@pytest.mark.parametrize("keys", [None, {str(HOME): [9, 9, 9, 9]}])
def test_a_missing_or_wrong_key_shows_the_terrain_with_a_warning(run, cache, tmp_path, keys):
    (cache / "xteas.json").unlink()
    if keys:
        (cache / "xteas.json").write_text(json.dumps(keys))
    found = figures(run("info", cache, "--at", HOME, "--json"))
    assert found["objects"] == 0
    assert str(HOME) in found["warnings"][0]
    drawn = run("render", cache, "-o", "out.png", "--view", "top", "--at", HOME, "--size", "64x64")
    assert (drawn.status, drawn.err) == (0, f"warning: {found['warnings'][0]}\n")
    assert read_png(tmp_path / "out.png").any(2).all()


def test_keys_may_be_named_before_or_after_the_command(run, cache, tmp_path):
    (cache / "xteas.json").rename(tmp_path / "secret.txt")
    for args in (["--keys", "secret.txt", "info", cache], ["info", "--keys=secret.txt", cache]):
        assert figures(run(*args, "--json"))["objects"] == 3
    assert run("render", cache, "-o", "out.png", "--size", "8x8", "--keys", "secret.txt") == (0, "", "")
    assert run("--keys", "secret.txt", "new", "village").status == 0


def no_cache(cache):
    shutil.rmtree(cache)
    cache.mkdir()


def cut_short(cache):
    store = cache / "main_file_cache.dat2"
    store.write_bytes(store.read_bytes()[:700])


def scrambled(cache):
    store = cache / "main_file_cache.dat2"
    store.write_bytes(np.random.default_rng(1).bytes(store.stat().st_size))


def without_index(cache):
    (cache / "main_file_cache.idx255").unlink()


def broken_keys(cache):
    (cache / "xteas.json").write_text('[{"mapsquare": 12850, "key": [1, 2')


@pytest.mark.parametrize("harm", [shutil.rmtree, no_cache, cut_short, scrambled, without_index, broken_keys])
def test_every_command_refuses_a_bad_cache_in_one_message(run, cache, harm):
    harm(cache)
    for command in WORLD_COMMANDS:
        assert cache.name in run(*command, cache).refusal


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--at", 12852], "The nearest that does is 12851"),
        (["--at", 70000], "does not exist"),
        (["--at", -1], "does not exist"),
        (["--at", "0,0"], "does not exist"),
        (["--at", "3200,99999"], "0 to 16383"),
        (["--at", "lumbridge"], "REGION or X,Y"),
        (["--at", "1,2,3"], "REGION or X,Y"),
        (["--radius", -1], "--radius"),
        (["--radius", 1000], "--radius"),
        (["--keys", "absent.json"], "absent.json"),
        (["--keys", "."], "key file"),
        (["--plugin", "absent.py"], "absent.py"),
        (["--speed", 3], "--speed"),
    ],
)
def test_every_command_refuses_a_bad_option(run, cache, options, words):
    # A plugin is refused only once a window or another process has started.
    for command in WORLD_COMMANDS[: 2 if "--plugin" in options else None]:
        assert words in run(*command, cache, *options).refusal


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["-o", "out.jpg"], ".png"),
        (["-o", "absent/out.png"], "writable folder"),
        (["--size", "0x10"], "--size"),
        (["--size", "99999x10"], "16384"),
        (["--size", "big"], "WxH"),
        (["--view", "side"], "minimap"),
        (["--plane", 4], "0 to 3"),
        (["--time", -1], "--time"),
        (["--time", "nan"], "--time"),
        (["--fov", 180], "--fov"),
        (["--eye", "1,2,3"], "--look"),
        (["--eye", "1,2,3", "--look", "1,2,3"], "different"),
        (["--eye", "1,2,nan", "--look", "1,2,3"], "X,Y,H"),
        (["--eye", "1,2,4", "--look", "1,2,3", "--view", "top"], "own camera"),
    ],
)
def test_render_refuses_bad_options_and_writes_nothing(run, cache, tmp_path, options, words):
    assert words in run("render", cache, "-o", "out.png", "--size", "8x8", *options).refusal
    assert list(tmp_path.iterdir()) == [cache]


def test_a_name_too_long_for_the_system_is_refused(run, cache):
    name = "x" * 5000
    for args in (["info", name], ["new", name], ["render", cache, "--size", "8x8", "-o", f"{name}.png"]):
        assert name in run(*args).refusal


def test_a_name_that_the_output_cannot_hold_is_escaped(tmp_path):
    outcome = run_apart("new", "村", folder=tmp_path, PYTHONIOENCODING="cp1252")
    assert outcome == (0, "Wrote the demo village to \\u6751.\n", "")


def test_the_top_view_of_a_block_map_has_the_maps_shape(run, tmp_path):
    assert run("new", "keep", "--kind", "blocks").status == 0
    width, _, depth = figures(run("info", "keep", "--json"))["size"]
    assert run("render", "keep", "-o", "out.png", "--view", "top", "--at", 1).status == 0
    rows, columns, _ = read_png(tmp_path / "out.png").shape
    assert max(rows, columns) == 1024
    assert columns / rows == pytest.approx(width / depth, rel=0.01)


@pytest.mark.parametrize("command", ["edit", "new", "info", "render", "bench"])
def test_help_names_each_command_and_its_shared_options(run, command):
    assert f"  {command} " in run("--help").out
    assert {"--keys", "--plugin"} <= set(run(command, "-h").out.split())


@on_mesa
def test_with_no_display_the_demo_is_rendered_to_a_new_file_under_gl_3_3(tmp_path):
    (tmp_path / "tilewright.png").write_text("mine")
    old_driver = {"MESA_GL_VERSION_OVERRIDE": "3.3", "MESA_GLSL_VERSION_OVERRIDE": "330"}
    outcome = run_apart(folder=tmp_path, DISPLAY=None, TILEWRIGHT_HOME=str(tmp_path / "home"), **old_driver)
    assert (outcome.status, outcome.err) == (0, "")
    assert "no display" in outcome.out
    assert "tilewright-2.png" in outcome.out
    assert (tmp_path / "tilewright.png").read_text() == "mine"
    assert run_apart("render", "home/Village", "-o", "newest.png", folder=tmp_path).status == 0
    image = read_png(tmp_path / "tilewright-2.png")
    assert image.std() > 20
    assert difference(image, read_png(tmp_path / "newest.png")) < 0.1


@on_mesa
def test_too_old_a_driver_gets_one_message(cache, tmp_path):
    outcome = run_apart("render", cache, "-o", "out.png", folder=tmp_path, MESA_GL_VERSION_OVERRIDE="3.1")
    assert "needs OpenGL 3.3" in outcome.refusal
    assert "Update your graphics driver" in outcome.refusal
