"""Does on the processor what the vertex shaders do, giving finished vertices at the first frame of each animation."""

import numpy as np

from tilewright.editor.bench.baseline import VERTEX
from tilewright.engine.arrays import divide, spans, starts_of
from tilewright.engine.world import batch as layout
from tilewright.engine.world.height_map import UNITS, HeightMap

PLANE_BIAS, PRIORITY_BIAS = 64, 4
TILE_CORNERS = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])


def object_vertices(batch, ground, which):
    """One pass, opaque or blended: a run for each section."""
    heights, box = HeightMap(128), batch.shadows[0].grown((0, ground.margin, ground.margin))
    heights.write(box, ground.heights(box))
    runs = np.split(batch.clusters, batch.cluster_counts.sum(2).cumsum()[:-1])
    return [_objects(batch, clusters, heights) for clusters in runs[which::2] if len(clusters)]


def tile_vertices(batch, ground):
    runs = np.split(batch.ground, batch.ground_counts.cumsum()[:-1])
    return [_tiles(triangles, ground, *batch.shadows) for triangles in runs if len(triangles)]


def _objects(batch, clusters, heights):
    counts = (clusters[:, 1] >> layout.CLUSTER_COUNT_SHIFT).astype(np.intp)
    number = spans((clusters[:, 1] & (1 << layout.CLUSTER_COUNT_SHIFT) - 1).astype(np.intp), counts)
    owner = np.repeat(clusters[:, 0], counts)

    def fetch(stream, offsets):
        pack = batch.packs[stream]
        order = np.argsort(pack.keys)
        firsts = starts_of(pack.counts)[order[np.searchsorted(pack.keys[order], batch.keys[stream])]]
        return pack.data.take(firsts[owner] + offsets, 0)

    def column(name):
        return batch.instances[name].take(owner, 0)

    corners, flags = fetch("corners", number), column("flags")
    local, origin = fetch("points", corners[:, 0])[:, :3] * column("scale")[:, None], column("position")
    plane, rise = flags & 3, np.zeros(len(owner))
    if len(on := np.flatnonzero(flags & layout.GROUNDED)):
        x, z = (origin[on, ::2] + column("anchor")[on] / UNITS).T
        under, bend = heights.at(plane[on], x, -z), column("bend")[on]
        follow = np.maximum(1 - local[on, 1] / np.maximum(bend, 1e-9), 0) * (bend > 0)
        rise[on] = under + (heights.at(plane[on], x + local[on, 0], -z - local[on, 2]) - under) * follow
    if len(on := np.flatnonzero(batch.instances["rotation"][:, :3].any(1)[owner])):
        turn = column("rotation")[on] / 32767
        local[on] += 2 * np.cross(turn[:, :3], np.cross(turn[:, :3], local[on]) + turn[:, 3:] * local[on])
    local[:, 1] += rise

    vertices = np.zeros(len(owner), VERTEX)
    vertices["position"], vertices["colour"] = origin + local, fetch("colours", number) * (column("tint") / 255) + 0.5
    material = vertices["material"]
    material[:, :2], material[:, 2] = corners[:, 2:].view(np.int16), (corners[:, 1] & 1023).astype(np.int16) - 1
    material[:, 3] = plane * PLANE_BIAS + (flags >> layout.BIAS_SHIFT & 255)
    material[:, 3] += (corners[:, 1] >> layout.TEXTURE_BITS).astype(np.int16) * PRIORITY_BIAS
    return vertices.compress(np.repeat(vertices["colour"][::3, 3] > 1, 3))


def _tiles(triangles, ground, box, shadows):
    wider = ground.heights(box.grown((0, 1, 1)))
    east, north = wider[:, :-2, 1:-1] - wider[:, 2:, 1:-1], wider[:, 1:-1, :-2] - wider[:, 1:-1, 2:]
    span = np.sqrt(east * east + north * north + 65536).astype(int)
    sun = 96 + divide(-50 * (divide(256 * east, span) + divide(256 * north, span)) - 10 * (65536 // span), 213)
    light, heights = sun - shadows, wider[:, 1:-1, 1:-1]

    place, look = np.repeat(triangles.astype(np.int64), 3, 0).T
    plane, tile = place >> 28 & 3, np.stack([place >> 14 & 0x3FFF, place & 0x3FFF], 1)
    point, paint, textured = look >> np.arange(len(look)) % 3 * 4 & 15, look >> 12 & 0xFFFF, look >> 28 > 0
    ring = point >> 2
    ends = TILE_CORNERS[point & 3], TILE_CORNERS[np.where((ring == 1) | (ring == 2), point + 3, point) & 3]
    within = (ends[0] + ends[1]) / 2
    within[ring >= 2] = within[ring >= 2] / 2 + 0.25
    corners = [(plane, *(tile + end - box.low[1:]).T) for end in ends]
    shaded = [np.clip(np.where(textured, 128, paint & 127) * light[corner] >> 7, 2, 126) for corner in corners]
    lightness = (shaded[0] + shaded[1]) >> 1

    vertices = np.zeros(len(place), VERTEX)
    vertices["position"][:, ::2] = (tile + within) * (1, -1)
    vertices["position"][:, 1] = (heights[corners[0]] + heights[corners[1]]) / 2 / UNITS
    vertices["colour"] = ground.palette[(paint & 0xFF80) + lightness]
    vertices["colour"][textured, :3] = 2 * lightness[textured, None]
    vertices["material"] = np.column_stack([within * layout.UV_ONE, np.where(textured, paint, -1), plane * PLANE_BIAS])
    return vertices
