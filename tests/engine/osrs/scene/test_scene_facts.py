"""The scene builder against the game client's own results and those of other readers."""

import random
from itertools import product

import numpy as np
import pytest

from support.real_data import digest, facts
from tilewright.engine.osrs.grid import REGION_SHAPE, region_box, region_key
from tilewright.engine.osrs.scene.bending import drops
from tilewright.engine.osrs.scene.builder import SECTION_SHAPE
from tilewright.engine.osrs.scene.colours import TEXTURED, palette
from tilewright.engine.osrs.scene.ground import POINTS, ground_triangles, underlay_colours
from tilewright.engine.osrs.scene.meshes.library import MeshRequest
from tilewright.engine.osrs.scene.meshes.lighting import Bundle, lit_colours, normals_of
from tilewright.engine.osrs.scene.meshes.surfaces import OPACITY
from tilewright.engine.osrs.scene.shadows import shadow_map
from tilewright.engine.osrs.shapes import model_shape
from tilewright.engine.world.batch import Known
from tilewright.engine.world.box import Box

CACHES = ("rev1", "mixed211")
CORNERS = {"SW": (0, 0), "SE": (1, 0), "NE": (1, 1), "NW": (0, 1)}
EDGES = {"S": ("SW", "SE"), "E": ("SE", "NE"), "N": ("NE", "NW"), "W": ("NW", "SW")}

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def toward_zero(a, b):
    return np.sign(a) * (np.abs(a) // b)


def shaded(colour, light):
    return (colour & 0xFF80) + min(max((colour & 127) * light >> 7, 2), 126)


def sunlight(window, box):
    """The client's formula, which our shader holds, on our heights."""
    down = -window.heights[box.grown((0, 1, 1)).within(window.box)].astype(int)
    p, q = down[:, 2:, 1:-1] - down[:, :-2, 1:-1], down[:, 1:-1, 2:] - down[:, 1:-1, :-2]
    d = np.sqrt(p * p + q * q + 65536).astype(int)
    return 96 + toward_zero(-50 * toward_zero(256 * p, d) - 10 * (65536 // d) - 50 * toward_zero(256 * q, d), 213)


def face_colours(bundle, lit):
    """In the model's own order, as the facts give them. None is a face that is not drawn."""
    faces = np.argsort(bundle.meshes[0].part.surface.order)
    return [(lit[:, face] % TEXTURED).tolist() if bundle.faces[OPACITY, face] else None for face in faces]


def lit_alone(mesh):
    bundle = Bundle.of([mesh])
    return bundle, lit_colours(bundle, normals_of(bundle))


class BuiltRegion:
    def __init__(self, site, region):
        self.site, self.box = site, region_box(region)
        self.facts = facts("rev1", "client-facts.json")["regions"][str(region)]
        self.window, self.layout = site.window(self.box), site.layout(self.box)
        corners, shadows = site.build(self.box).shadows
        self.light = sunlight(self.window, corners) - shadows
        self.heights = self.window.heights[corners.within(self.window.box)]
        rows, (_, west, south) = self.layout.placements.rows, self.box.low
        self.placed = np.array(
            [rows["id"], rows["plane"], rows["x"] - west, rows["y"] - south, rows["shape"], rows["rotation"]]
        ).T

    def point(self, tile, code, colour):
        (plane, x, y), name = tile, POINTS[code]
        ends = np.array([CORNERS[end] for end in EDGES.get(name.upper(), (name.upper(),) * 2)])
        east, north = ends.sum(0) * 64 if name.isupper() else ends.sum(0) * 32 + 32
        corners = plane, x + ends[:, 0], y + ends[:, 1]
        shades = [
            np.clip(light, 2, 126) if colour >= TEXTURED else shaded(colour, light) for light in self.light[corners]
        ]
        return [east, -self.heights[corners].sum() >> 1, north, sum(shades) >> 1]


@pytest.fixture(scope="module", params=[12850, 12853, 11828, 11311])
def built(request, real_site):
    return BuiltRegion(real_site("rev1"), request.param)


def test_shadows_and_light_are_the_clients(built):
    shadows = shadow_map(built.window, built.layout.placements)[built.box.within(built.window.box)]
    for plane, x, y, shadow, light in built.facts["corners"]:
        assert (shadows[plane, x, y], built.light[plane, x, y]) == (shadow, light)
    assert digest(shadows.reshape(-1, 1).tolist()) == built.facts["shadow_digest"]
    assert digest(built.light[:, :-1, :-1].reshape(-1, 1).tolist()) == built.facts["light_digest"]


def test_placements_are_the_clients(built):
    placements = built.layout.placements
    x, z = placements.positions
    table = np.column_stack([built.placed, x, -placements.heights, z, *placements.offsets])
    inside = ((table[:, 2:4] >= 0) & (table[:, 2:4] < 64)).all(1)
    rows = sorted(table[inside & placements.kept].tolist())
    assert [row for row in built.facts["placements"] if row not in rows] == []
    assert len(rows) == built.facts["placement_count"]
    assert digest(rows) == built.facts["placements_digest"]


def in_any_order(triangles):
    """Keeps each triangle's winding, but not which of its points is first."""
    return sorted(min(row[at:12] + row[:at] + row[12:] for at in (0, 4, 8)) for row in triangles)


def test_shaped_tiles_are_the_clients(built):
    ground = ground_triangles(built.window, built.site.definitions, built.box).astype(int)
    for fact in built.facts["meshes"]:
        plane, x, y = np.add(fact["tile"], built.box.low)
        triangles = []
        for word in ground[ground[:, 0] & (1 << 30) - 1 == plane << 28 | x << 14 | y, 1].tolist():
            colour = word >> 12
            points = [built.point(fact["tile"], word >> shift & 15, colour) for shift in (0, 4, 8)]
            triangles.append([*np.ravel(points).tolist(), max(colour - TEXTURED, -1)])
        assert in_any_order(triangles) == in_any_order(fact["triangles"]), fact["tile"]


def test_bent_and_jointly_lit_models_are_the_clients(built):
    layout = built.layout
    for fact in built.facts["models"]:
        (model,) = np.flatnonzero((built.placed[layout.models.placement] == fact["placed"]).all(1))
        mesh = layout.placements.meshes[layout.models.mesh[model]]
        assert (model in layout.sharing) == fact["shares_lighting"]
        if fact["shares_lighting"]:
            bundle, lit = layout.shared.light(np.flatnonzero(layout.sharing == model))
        else:
            bundle, lit = lit_alone(mesh)
            if layout.reach[model]:
                each = np.full(fact["vertices"], model)
                placement, reach = layout.models.placement[each], layout.reach[each]
                bundle.vertices[1] += drops(mesh.vertices, placement, reach, layout.placements, built.window)
        colours = face_colours(bundle, lit)
        assert digest(bundle.vertices.T.tolist()) == fact["vertices_digest"], fact["placed"]
        assert colours.count(None) == fact["hidden_faces"], fact["placed"]
        assert digest(face or [-1] for face in colours) == fact["colours_digest"], fact["placed"]


def test_palette():
    for hsl, rgb in facts("rev1")["palette"].items():
        assert bytes(palette()[int(hsl), :3]).hex().upper() == rgb


@pytest.mark.parametrize("name", CACHES)
def test_underlay_blend(real_site, name):
    site = real_site(name)
    for region, corners in facts(name)["underlay_corners"].items():
        box = region_box(int(region))
        window = site.window(box)
        colours, light = underlay_colours(window, site.definitions, box)[0], sunlight(window, box)[0]
        assert [[x, y, shaded(colours[x, y], light[x, y])] for x, y, _ in corners] == corners


def mesh_of(site, fact):
    request = MeshRequest(fact["object"], model_shape(fact["shape"]), fact["rotation"], fact.get("sequence", -1))
    site.library.load([request])
    return site.library.meshes[request]


@pytest.mark.parametrize("name", CACHES)
def test_lit_models(real_site, name):
    for fact in facts(name)["lit"]:
        mesh = mesh_of(real_site(name), fact)
        assert mesh.vertices.T.tolist() == fact["vertices"], fact["object"]
        for ours, theirs in zip(face_colours(*lit_alone(mesh)), fact["colours"], strict=True):
            assert ours == (theirs and pytest.approx(theirs, abs=1)), fact["object"]


def test_poses(real_site):
    for fact in facts("rev1")["poses"]:
        mesh = mesh_of(real_site("rev1"), fact)
        tick = sum(real_site("rev1").definitions.sequences[fact["sequence"]].durations[: fact["frame"]])
        assert mesh.poses.vertices[:, mesh.clip.timeline[tick]].T.tolist() == fact["vertices"], fact["object"]


@pytest.mark.parametrize(("name", "block"), [("rev1", "lumbridge"), ("mixed211", "prifddinas")])
def test_triangle_counts(real_site, name, block):
    fact, site = facts(name)["blocks"][block], real_site(name)
    (west, south), size = fact["south_west_region"], fact["size"]
    keys = [(0, west + x, south + y) for x, y in product(range(size), repeat=2)]
    ground = objects = 0
    for key in filter(site.world.files.exists, keys):
        batch = site.build(Box.of_chunk(key, REGION_SHAPE))
        ground += len(batch.ground)
        runs = zip(batch.keys["points"], site.runs(batch, "corners"), site.runs(batch, "colours"), strict=True)
        for mesh, corners, colours in runs:
            if mesh != site.library.marker.key:
                objects += np.count_nonzero(colours[: len(corners) : 3, 3])
    assert ground == fact["terrain_triangles"]
    assert objects == pytest.approx(fact["object_triangles"], rel=0.005)


@pytest.mark.parametrize("name", CACHES)
def test_a_sample_of_regions_builds_through_jobs(real_site, name):
    world, workshop = real_site(name).world, {}
    for region in random.Random(1).sample(world.regions, 8):
        batch = world.scenery.job(region_key(region), region_box(region), Known())(workshop).batch
        assert np.isfinite(batch.bounds).all()
        assert world.scenery.census(region_key(region))(workshop).triangles == batch.triangles


@pytest.mark.parametrize(("name", "region"), [("rev1", 12853), ("mixed211", 12894)])
def test_sections_built_alone_equal_the_whole_region(real_site, name, region):
    site = real_site(name)
    whole = site.build(region_box(region))
    expected, (corners, shadows) = site.contents(whole), whole.shadows
    for section in whole.sections[::3]:
        part = site.build(Box.of_chunk(section, SECTION_SHAPE))
        assert site.contents(part)[section] == expected[section]
        assert np.array_equal(part.shadows[1], shadows[part.shadows[0].within(corners)])
