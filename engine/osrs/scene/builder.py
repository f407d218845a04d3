"""Builds sections of a region into a batch for the renderer."""

import math

import numpy as np
from msgspec import Struct
from numpy.lib.stride_tricks import sliding_window_view

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import PLANES, TILE, unpack_tile
from tilewright.engine.osrs.scene.bending import bends
from tilewright.engine.osrs.scene.categories import mark_rooftops
from tilewright.engine.osrs.scene.colours import TEXTURED
from tilewright.engine.osrs.scene.ground import are_plain, ground_triangles
from tilewright.engine.osrs.scene.instances import grade_clusters, instance_bounds, make_clusters, make_instances
from tilewright.engine.osrs.scene.markers import find_markers
from tilewright.engine.osrs.scene.meshes import streams
from tilewright.engine.osrs.scene.meshes.library import Library
from tilewright.engine.osrs.scene.meshes.lighting import corner_colours
from tilewright.engine.osrs.scene.meshes.mesh import Mesh
from tilewright.engine.osrs.scene.placement import Models, Placements, place, relevant
from tilewright.engine.osrs.scene.shadows import shadow_map, softened
from tilewright.engine.osrs.scene.sharing import SharedLight
from tilewright.engine.osrs.scene.textures import load_texture
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.world.batch import LAST_TEXTURE, NO_KEY, TEXTURE_BITS, Batch, Known, Pack, Plain
from tilewright.engine.world.box import Box, Index

SECTION_TILES = 8
SECTION_SHAPE = (PLANES, SECTION_TILES, SECTION_TILES)
BEND_ROOM = 2  # tiles by which an object that follows the ground may stray from the height at its middle


class Layout(Struct):
    """Every drawn model in and around a box."""

    placements: Placements
    models: Models
    reach: Array
    sharing: Array  # the models that share lighting
    shared: SharedLight | None

    @classmethod
    def of(cls, rows: Array, window: Window, library: Library, *, share_light: bool = True) -> "Layout":
        placements = place(rows, window, library)
        models = Models.of(placements)
        reach, uneven = bends(placements, models, window)
        sharing = np.flatnonzero(placements.recipes["shares"][models.placement])
        shared = None
        if share_light and len(sharing):
            shared = SharedLight(placements, models.take(sharing), reach[sharing], uneven[sharing], window)
        return cls(placements, models, reach, sharing, shared)

    def shadows(self, box: Box, window: Window) -> tuple[Box, Array]:
        corners = Box(box.low, (PLANES, box.high[1] + 1, box.high[2] + 1))
        return corners, softened(shadow_map(window, self.placements), window, corners)


def build(box: Box, window: Window, library: Library, known: Known) -> Batch:
    """`box` is whole sections."""
    layout = Layout.of(relevant(window.rows(), box, library), window, library)
    ground = ground_triangles(window, library.definitions, box)
    batch = assemble(box, layout, ground, window, library, known)
    batch.shadows = layout.shadows(box, window)
    batch.markers = find_markers(box, SECTION_SHAPE, layout.placements, window, library.definitions)
    return batch


def assemble(
    box: Box,
    layout: Layout,
    ground: Array,
    window: Window,
    library: Library,
    known: Known,
    shape: Index = SECTION_SHAPE,
    finest: int | None = None,
) -> Batch:
    """With a `finest` grade, what is finer is left out and nothing moves."""
    sections = list(box.chunk_keys(shape))[: box.volume // math.prod(shape)]  # a single one need not be aligned
    placements = layout.placements
    rows = placements.rows.take(layout.models.placement)
    section = _section_of(rows["x"], rows["y"], box, shape)
    graded = grade_clusters(placements.meshes, layout.models.mesh, rows["shape"], finest)
    own = np.flatnonzero((section >= 0) & (finest is None or graded.counts[layout.models.mesh] > 0))
    own = own[np.argsort((section * PLANES + rows["plane"])[own].astype(np.uint16), kind="stable")]
    models, section, rows = layout.models.take(own), section[own], rows.take(own)

    levels = window.levels(box)[rows["plane"], rows["x"] - box.low[1], rows["y"] - box.low[2]]
    instances = make_instances(placements, models, layout.reach[own], levels)
    clusters, cluster_counts, plain_clusters = make_clusters(graded, models.mesh, section, len(sections))
    keys, packs = _streams(layout, own, known, moving=finest is None)

    ground_section = _section_of(*unpack_tile(ground[:, 0])[1:], box, shape)
    plain = are_plain(ground)
    order = np.argsort((2 * ground_section + ~plain).astype(np.uint16), kind="stable")
    plain_triangles = np.bincount(ground_section[plain], minlength=len(sections))
    ground, ground_section = ground.take(order, 0), ground_section[order]
    bounds = _ground_bounds(box, shape[1], ground, ground_section, window)
    low, high = instance_bounds(placements, models, instances)
    for axis, room in enumerate((0, BEND_ROOM, 0)):
        np.minimum.at(bounds[:, 0, axis], section, low[:, axis] - room)
        np.maximum.at(bounds[:, 1, axis], section, high[:, axis] + room)

    textures = _used_textures(packs["corners"], ground) - known.textures
    batch = Batch(
        sections=sections,
        bounds=bounds,
        instances=instances,
        instance_counts=np.bincount(section, minlength=len(sections)),
        keys=keys,
        packs=packs,
        clusters=clusters,
        cluster_counts=cluster_counts,
        ground=ground,
        ground_counts=np.bincount(ground_section, minlength=len(sections)),
        plain=Plain(plain_clusters, plain_triangles),
        textures={id_: load_texture(library.cache, library.definitions.textures[id_]) for id_ in textures},
    )
    mark_rooftops(batch, rows, window, box)
    return batch


def _section_of(x: Array, y: Array, box: Box, shape: Index) -> Array:
    """The number of each tile's section within the box, or -1."""
    east, north = (x.astype(np.intp) - box.low[1]) // shape[1], (y.astype(np.intp) - box.low[2]) // shape[1]
    across, along = box.shape[1] // shape[1], box.shape[2] // shape[1]
    return np.where((east >= 0) & (east < across) & (north >= 0) & (north < along), east * along + north, -1)


def _ground_bounds(box: Box, side: int, ground: Array, section: Array, window: Window) -> Array:
    """For each section, from its lowest corner to the highest of the top plane that has ground."""
    (_, west, south), (_, east, north) = box
    heights = window.heights[Box(box.low, (PLANES, east + 1, north + 1)).within(window.box)]
    corners = sliding_window_view(heights, (side + 1, side + 1), (1, 2))[:, ::side, ::side]
    lowest, highest = corners[0].min((2, 3)).ravel(), corners.max((3, 4)).reshape(PLANES, -1)
    top_planes = np.zeros(len(lowest), np.uint32)
    np.maximum.at(top_planes, section, unpack_tile(ground[:, 0])[0])
    x, y = np.mgrid[west:east:side, south:north:side].reshape(2, -1)
    low, high = (x, lowest / TILE, -y - side), (x + side, top_planes.choose(highest) / TILE, -y)
    return np.moveaxis(np.array([low, high]), 2, 0).copy()


def _streams(layout: Layout, own: Array, known: Known, *, moving: bool) -> tuple[dict[str, Array], dict[str, Pack]]:
    """Each instance's keys, and the runs that the renderer lacks."""
    meshes, mesh = layout.placements.meshes, layout.models.mesh[own]
    table = np.array(
        [(each.part.key, each.key, each.key if moving and each.poses else NO_KEY) for each in meshes], np.int64
    )
    keys = dict(zip(("corners", "points", "timeline"), table.reshape(-1, 3)[mesh].T.copy(), strict=True))
    keys["colours"], colours = colours_of(layout, own, known)

    def lacking(stream: str) -> list[Mesh]:
        return [meshes[number] for number in mesh[_lacking(stream, keys[stream], known)].tolist()]

    return keys, {
        "corners": streams.corners_pack([each.part for each in lacking("corners")]),
        "points": streams.points_pack(lacking("points")),
        "colours": colours,
        "timeline": streams.timeline_pack(lacking("timeline")),
    }


def colours_of(layout: Layout, own: Array, known: Known) -> tuple[Array, Pack]:
    """The key of each of these models' lit colours, and the runs that are not known."""
    meshes, mesh = layout.placements.meshes, layout.models.mesh
    mesh_keys = np.array([each.key for each in meshes], np.int64)[mesh]
    keys = mesh_keys.copy()
    if layout.shared:
        keys[layout.sharing] = layout.shared.keys
    unlit = own[_lacking("colours", keys[own], known)]
    alone = keys[unlit] == mesh_keys[unlit]
    colours = streams.colours_pack([meshes[number] for number in mesh[unlit[alone]].tolist()])
    if layout.shared and len(variants := unlit[~alone]):
        bundle, lit = layout.shared.light(np.searchsorted(layout.sharing, variants))
        colours = colours.joined(Pack(keys[variants], bundle.face_counts * 3, corner_colours(bundle, lit)))
    return keys[own], colours


def _lacking(stream: str, keys: Array, known: Known) -> Array:
    """One place for each key that is not known."""
    distinct, samples = np.unique(keys, return_index=True)
    return samples[~known.holds(stream, distinct) & (distinct != NO_KEY)]


def _used_textures(corners: Pack, ground: Array) -> set[int]:
    of_models = np.flatnonzero(np.bincount(corners.data[::3, 1] & (1 << TEXTURE_BITS) - 1)[1:])
    colours = ground[:, 1] >> 12
    return {*of_models.tolist(), *np.minimum(colours[colours >= TEXTURED] - TEXTURED, LAST_TEXTURE).tolist()}
