"""The scene builder on tiny caches, where the right answer is arithmetic."""

import random

import numpy as np
import pytest

from support.tiny_cache import FADE, MODEL_SHAPES, box_model
from tilewright.engine.osrs.formats.models.model import Model
from tilewright.engine.osrs.grid import region_box
from tilewright.engine.osrs.scene.bending import drops
from tilewright.engine.osrs.scene.builder import SECTION_SHAPE
from tilewright.engine.osrs.scene.shadows import shadow_map
from tilewright.engine.world.box import Box

X, Y = 3210, 3210
HOME = region_box(12850)
CUBE = (128, 128, 128)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def kept_ids(site):
    placements = site.layout().placements
    return placements.rows["id"][placements.kept].tolist()


def heights_of(site):
    """How tall each drawn model is in its first pose, which tells the boxes of a test apart."""
    return [int(points[:8, 1].max()) for points in site.runs(site.build(), "points")]


def play(site, ticks):
    """The first model's points and colours at each tick, looked up as the vertex shader does."""
    batch = site.build()
    points, colours, corners, timeline = (site.runs(batch, s)[0] for s in ("points", "colours", "corners", "timeline"))
    loop_start, length = timeline[0].tolist()
    for tick in range(ticks):
        now = tick if tick < length else loop_start + (tick - loop_start) % (length - loop_start)
        first_point, first_colour = timeline[1 + now].tolist()
        yield points[first_point:][:8], colours[first_colour:][: len(corners)]


@pytest.mark.parametrize(
    ("earlier", "later", "kept"),
    [(0, 2, [1]), (1, 3, [1]), (4, 8, [1]), (22, 22, [1]), (0, 9, [0, 1]), (0, 4, [0, 1]), (10, 17, [0, 1])],
)
def test_the_higher_id_takes_a_slot(tiny, site_of, earlier, later, kept):
    tiny.place(tiny.box_object(), X, Y, shape=earlier)
    tiny.place(tiny.box_object(), X, Y, shape=later)
    assert kept_ids(site_of(tiny)) == kept


def test_an_object_without_a_model_takes_a_slot_only_if_it_has_states(tiny, site_of):
    wall, nothing, unset = tiny.box_object(), tiny.object(), tiny.object(varp=0, states=(-1, -1))
    for id_, x in ((wall, X), (nothing, X), (wall, X + 1), (unset, X + 1)):
        tiny.place(id_, x, Y, shape=0)
    site = site_of(tiny)
    assert kept_ids(site) == [wall, unset]
    assert site.build().instances["position"][:, 0].tolist() == [X + 0.5]


def test_the_sixth_scenery_object_is_dropped_with_its_shadow_and_takes_no_room(tiny, site_of):
    small, wide, last = (
        tiny.box_object(casts_shadow=False),
        tiny.box_object(width=2),
        tiny.box_object(casts_shadow=False),
    )
    for id_, x in [(small, X + 1)] * 5 + [(wide, X)] + [(last, X)] * 6:
        tiny.place(id_, x, Y)
    site = site_of(tiny)
    assert kept_ids(site) == [small] * 5 + [last] * 5
    assert not site.build().shadows[1].any()


@pytest.mark.parametrize(
    ("fields", "shadow"), [({}, 68 // 4), ({"scale": (999, 128, 999)}, 30), ({"shares_light": True}, 15)]
)
def test_scenery_shades_the_corners_of_its_turned_footprint(tiny, site_of, fields, shadow):
    tiny.place(tiny.box_object(width=2, **fields), X, Y, rotation=1)
    site = site_of(tiny)
    shadows = shadow_map(site.window(), site.layout().placements)
    assert (shadows[Box((0, X, Y), (1, X + 2, Y + 3)).within(site.window().box)] == shadow).all()
    assert np.count_nonzero(shadows) == 6


@pytest.mark.parametrize(
    ("before", "shape", "rotation", "after", "offsets"),
    [
        (None, 4, 0, 0, [(0, 0)]),
        (None, 5, 0, None, [(16, 0)]),
        (0, 5, 1, None, [(0, -40)]),
        (None, 5, 2, 2, [(-40, 0)]),
        (0, 5, 3, 0, [(0, 100)]),
        (None, 5, 0, 3, [(16, 0)]),
        (9, 6, 0, None, [(8, -8)]),
        (None, 6, 1, 9, [(-20, -20)]),
        (None, 7, 0, 9, [(0, 0)]),
        (1, 8, 2, None, [(-20, 20), (0, 0)]),
    ],
)
def test_decorations_move_with_walls_40_thick(tiny, site_of, before, shape, rotation, after, offsets):
    for placed_shape in (before, shape, after):
        id_ = tiny.box_object(wall_thickness=40)
        if placed_shape is not None:
            tiny.place(id_, X, Y, shape=placed_shape, rotation=rotation)
    site = site_of(tiny)
    instances = site.build().instances
    x, _, z = instances["position"][is_object(site, instances, 1)].T
    assert list(zip((x - X - 0.5) * 128, (-z - Y - 0.5) * 128, strict=True)) == offsets


def is_object(site, instances, id_):
    return np.isin(instances["handle"], [placed.handle for placed in site.world.objects(id=id_)])


@pytest.mark.parametrize(
    ("follow", "bend", "shares"), [(0, 1e9, [1, 1, 1, 1]), (128, 128, [1, 0.5, 0, 0]), (-1, 0, None)]
)
def test_following_the_ground_fades_out_with_height(tiny, site_of, follow, bend, shares):
    tiny.terrains[12850].height_bytes[0, 11:] = 16  # rises by 128 across the tile
    tiny.place(tiny.box_object(box_model((96, 256, 96)), follow_ground=follow), X, Y)
    site = site_of(tiny)
    layout = site.layout()
    assert site.build().instances["bend"] * 128 == pytest.approx([bend])
    if shares:
        vertices, first = np.array([[48] * 4, [0, -64, -128, -256], [0] * 4]), np.zeros(4, int)
        gaps = drops(vertices, first, layout.reach[first], layout.placements, site.window())
        assert gaps.tolist() == [-48 * share for share in shares]


def test_a_model_stays_rigid_when_the_corners_round_it_are_level(tiny, site_of):
    tiny.terrains[12850].height_bytes[0, 9, 10] = 16
    tiny.place(tiny.box_object(box_model((400, 128, 400)), follow_ground=0), X, Y)
    assert site_of(tiny).build().instances["bend"].tolist() == [0]


@pytest.mark.parametrize(("value", "heights"), [(0, [10]), (1, []), (2, [20]), (3, [30]), (7, [30])])
@pytest.mark.parametrize("by_varbit", [False, True])
def test_a_state_supplies_the_model_and_the_placed_object_the_position(tiny, site_of, by_varbit, value, heights):
    first, third, fallback = (tiny.box_object(box_model((96, height, 96))) for height in (10, 20, 30))
    varbit = tiny.varbit(5, 4, 6) if by_varbit else -1
    tiny.place(tiny.object(width=3, varbit=varbit, varp=5, states=(first, -1, third, fallback)), X, Y)
    site = site_of(tiny)
    site.definitions.varps[5] = value << 4 | 1 if by_varbit else value
    assert heights_of(site) == heights
    assert site.build().instances["position"][:, 0].tolist() == [X + 1.5] * len(heights)


def test_only_the_placed_objects_sequence_plays(tiny, site_of):
    sequence = tiny.sequence([(0, -5, 0)], [1], 1)
    moving, still = tiny.box_object(sequence=sequence), tiny.box_object()
    tiny.place(tiny.object(varp=0, states=(moving, -1)), X, Y)
    tiny.place(tiny.object(varp=0, states=(still, -1), sequence=sequence), X + 1, Y)
    assert heights_of(site_of(tiny)) == [128, 133]


@pytest.mark.parametrize(
    ("durations", "loop_length", "shown"),
    [
        ((2, 1, 1), 3, "112311231"),
        ((2, 1, 2), 2, "112332332"),
        ((2, 1, 1), -1, "112300000"),
        ((1, 1, 1), 0, "123000000"),
        ((1, 1, 1), 4, "123000000"),
        ((0, 2, 1), 3, "223223223"),
        ((2, 0, 0), 2, "113333333"),
        ((0, 0, 0), 3, "333333333"),
        ((0, 0, 0), -1, "000000000"),
    ],
)
def test_timelines(tiny, site_of, durations, loop_length, shown):
    """Frame n lifts the box by n, and 0 is the box at rest."""
    sequence = tiny.sequence([(0, -1, 0), (0, -2, 0), (0, -3, 0)], durations, loop_length)
    tiny.place(tiny.box_object(sequence=sequence), X, Y)
    assert "".join(str(points[:, 1].min()) for points, _ in play(site_of(tiny), 9)) == shown


def test_a_frame_acts_before_the_quarter_turns(tiny, site_of):
    tiny.place(tiny.box_object(sequence=tiny.sequence([(10, 0, 0)], [1], 1)), X, Y, rotation=1)
    ((points, _),) = play(site_of(tiny), 1)
    assert points.mean(0)[:3].tolist() == [0, 64, 10]  # east has become south, which is +z in view space


@pytest.mark.parametrize(("alpha", "opacities"), [(100, [75, 255, 0]), (None, [175, 255, 0]), (255, [0, 0, 0])])
def test_fades_also_act_on_models_that_store_no_alphas(tiny, site_of, alpha, opacities):
    sequence = tiny.sequence([(10, 0, 0), (-20, 0, 0), (40, 0, 0)], [1, 1, 1], 3, kind=FADE)
    tiny.place(tiny.box_object(box_model(alpha=alpha), sequence=sequence), X, Y)
    site = site_of(tiny)
    assert [set(colours[:, 3].tolist()) for _, colours in play(site, 3)] == [{each} for each in opacities]
    assert site.build().cluster_counts[:, 0].sum() == 0  # none in the opaque pass


@pytest.mark.parametrize(
    ("loop_length", "random_start", "phases"), [(2, True, set(range(8))), (2, False, {0}), (-1, True, {0})]
)
def test_random_starts(tiny, site_of, loop_length, random_start, phases):
    sequence = tiny.sequence([(0, 0, 0)] * 2, [1, 7], loop_length)
    flag = tiny.box_object(sequence=sequence, random_start=random_start)
    for x, y in np.ndindex(20, 20):
        tiny.place(flag, X + x, Y + y)
    found = site_of(tiny).build().instances["phase"]
    assert set(found.tolist()) == phases
    if len(phases) > 1:  # each frame is as likely as the other, however long it lasts
        assert (found == 0).mean() == pytest.approx(0.5, abs=0.1)


def test_a_sequence_that_cannot_be_read_leaves_the_model_at_rest(tiny, site_of):
    damaged, baseless = (tiny.sequence([(0, -5, 0)], [1], 1) for _ in range(2))
    tiny.frame_sets[damaged][0], tiny.bases[baseless] = b"\0", None
    for sequence in (damaged, baseless, 99):
        tiny.place(tiny.box_object(sequence=sequence), X, Y)
    assert heights_of(site_of(tiny)) == [128] * 3


def test_touching_boxes_that_share_light_hide_the_faces_between_them(tiny, site_of):
    block = tiny.box_object(box_model(CUBE), shares_light=True)
    for x in range(3):
        tiny.place(block, X + x, Y)
    site = site_of(tiny)
    assert [(colours[::3, 3] == 0).sum() for colours in site.runs(site.build(), "colours")] == [2, 4, 2]


@pytest.mark.parametrize("shape", [0, 2, 8, 10, 22])
@pytest.mark.parametrize("files", ["models", "objects"])
@pytest.mark.parametrize("damage", [None, b"\xc8\x01\x02"])
def test_what_cannot_be_read_shows_a_marker_and_costs_nothing_else(tiny, site_of, shape, files, damage):
    for x in range(3):
        tiny.place(tiny.box_object(box_model((96, 10 + x, 96)), shares_light=True), X + x, Y, shape=shape)
    whole = site_of(tiny)
    getattr(tiny, files)[1] = damage
    site = site_of(tiny)
    before, after = whole.build(), site.build()
    lost = is_object(site, after.instances, 1)
    assert after.keys["points"][lost].tolist() == [site.library.marker.key]
    others = ~is_object(whole, before.instances, 1)
    assert after.instances[~lost].tobytes() == before.instances[others].tobytes()
    assert after.keys["points"][~lost].tolist() == before.keys["points"][others].tolist()
    assert np.array_equal(after.ground, before.ground)


def test_files_with_changed_bytes_never_stop_the_build(tiny, site_of):
    luck = random.Random(1)
    for number in range(300):
        sequence = tiny.sequence([(3, 4, 5)] * 2, [2, 3], 2, kind=number % 6) if number % 2 else -1
        id_ = tiny.box_object(box_model(CUBE, alpha=9), sequence=sequence, shares_light=True, follow_ground=99)
        tiny.place(id_, X + number % 20, Y + number // 20, shape=luck.randrange(23), rotation=luck.randrange(4))
    tiny.terrains[12850].height_bytes[0] = -1
    for files in (tiny.models, tiny.objects, tiny.sequences, tiny.bases, *tiny.frame_sets):
        for id_ in luck.sample(range(len(files)), len(files) // 2):
            changed = bytearray(files[id_])
            changed[luck.randrange(len(changed))] = luck.randrange(256)
            files[id_] = bytes(changed)
    assert np.isfinite(site_of(tiny).build().bounds).all()


@pytest.mark.parametrize("underlay", [-1, 0])
def test_a_region_without_objects(tiny, site_of, underlay):
    tiny.region(underlay=underlay)
    batch = site_of(tiny).build()
    assert (len(batch.instances), batch.triangles) == (0, 2 * 64 * 64 * (underlay + 1))
    assert np.isfinite(batch.bounds).all()


@pytest.mark.parametrize("fields", [{}, {"shares_light": True}, {"sequence": 0}])
def test_a_model_without_faces(tiny, site_of, fields):
    tiny.sequence([(1, 1, 1)], [1], 1, kind=FADE)
    empty = tiny.box_object(Model.plain([], [], []), follow_ground=0, **fields)
    for x in range(2):
        tiny.place(empty, X + x, Y)
    assert site_of(tiny).build().triangles == 2 * 64 * 64


@pytest.mark.parametrize("size", [(0, 0), (0, 255), (255, 255)])
@pytest.mark.parametrize("shares_light", [False, True])
def test_extreme_sizes(tiny, site_of, size, shares_light):
    tiny.terrains[12850].height_bytes[0] = -1
    id_ = tiny.box_object(width=size[0], length=size[1], shares_light=shares_light, follow_ground=0)
    for shape in (0, 10, 22):
        tiny.place(id_, X, Y, shape=shape)
    tiny.place(id_, X + 1, Y + 1)
    site = site_of(tiny)
    for box in (HOME, Box.of_cell((0, X, Y)).snapped(SECTION_SHAPE)):
        middles = [0.5, size[0] / 2, 0.5, 1 + size[0] / 2]
        assert (site.build(box).instances["position"][:, 0] - X).tolist() == middles


def test_sections_built_alone_equal_a_build_across_a_region_border(tiny, site_of):
    luck = random.Random(2)
    for region in (12850, 13106):
        terrain = tiny.region(region, height=None)
        terrain.height_bytes[0, :, :16] = 30
        terrain.underlays[0, ::3] = tiny.underlay(luck.randrange(1 << 24))
    sequence = tiny.sequence([(0, 0, 0)] * 2, [3, 4], 2)
    kinds = [
        tiny.box_object(box_model(CUBE), shares_light=True, follow_ground=0),
        tiny.box_object(box_model(CUBE), shares_light=True, wall_thickness=32),
        tiny.box_object(box_model((640, 240, 256)), shares_light=True, width=5, length=2, follow_ground=0),
        tiny.box_object(width=9, length=3, sequence=sequence),
    ]
    for _ in range(900):
        place = luck.randrange(3244, 3284), luck.randrange(3200, 3236), luck.randrange(2)
        tiny.place(luck.choice(kinds), *place, luck.choice([*MODEL_SHAPES, 5, 8, 10, 10, 11]), luck.randrange(4))
    site = site_of(tiny)
    whole = site.build(Box((0, 3232, 3200), (4, 3296, 3248)))
    expected, (corners, shadows) = site.contents(whole), whole.shadows
    for section in whole.sections:
        part = site.build(Box.of_chunk(section, SECTION_SHAPE))
        assert site.contents(part)[section] == expected[section]
        assert np.array_equal(part.shadows[1], shadows[part.shadows[0].within(corners)])
