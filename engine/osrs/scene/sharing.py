"""Lighting shared between touching objects, which hides the seams in long walls and roofs.

Models with the same mesh and bend are one *form*. Vertices are matched once for each distinct pair of forms and
offset, and light is worked out once for each distinct set of partners, a *variant*.
"""

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array, grid_cells, mix, owners, spans, starts_of
from tilewright.engine.osrs.grid import PLANES
from tilewright.engine.osrs.scene.bending import drops
from tilewright.engine.osrs.scene.meshes.lighting import Bundle, Normals, lit_colours, normals_of
from tilewright.engine.osrs.scene.meshes.surfaces import OPACITY
from tilewright.engine.osrs.scene.placement import Models, Placements
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.osrs.shapes import GROUND_DECORATION

MATCHES_THAT_HIDE = 3
SPREAD = 0x2545F4914F6CDD1D


class Pairs(Struct):
    first: Array
    second: Array
    offsets: Array  # (3, n): from the first's origin to the second's, in model axes
    hides: Array

    def take(self, chosen: Array) -> "Pairs":
        return Pairs(self.first[chosen], self.second[chosen], self.offsets[:, chosen], self.hides[chosen])


class SharedLight:
    """`keys` names the variant of each of the models, which must all share lighting."""

    def __init__(self, placements: Placements, models: Models, reach: Array, uneven: Array, window: Window) -> None:
        names, self._form, self._forms = _forms(placements, models, reach, uneven, window)
        self._normals = normals_of(self._forms)

        pairs = _neighbours(placements, models, window)
        pairs = pairs.take(_boxes_touch(self._forms, self._form, pairs))
        pair_names = mix(names[pairs.first], names[pairs.second], *pairs.offsets, pairs.hides)
        _, samples, kind = np.unique(pair_names, return_index=True, return_inverse=True)
        self._match_counts, self._matches = _match(self._forms, self._normals, self._form, pairs.take(samples))
        self._hides = pairs.hides[samples] & (self._match_counts >= MATCHES_THAT_HIDE)

        # Each pair that has matching vertices is a link for both of its models.
        matched = np.flatnonzero(self._match_counts[kind])
        receivers = np.concatenate([pairs.first[matched], pairs.second[matched]])
        order = np.argsort(receivers, kind="stable")
        self._link_kinds, self._link_sides = np.tile(kind[matched], 2)[order], order // max(len(matched), 1)
        self._link_counts = np.bincount(receivers, minlength=len(names))
        np.add.at(names, receivers[order], mix(pair_names[samples][self._link_kinds], self._link_sides))
        self.keys: Array = names & ~1 | 2  # the keys of meshes are odd, and 0 is no key

    def light(self, chosen: Array) -> tuple[Bundle, Array]:
        """Some of the models, bent and with their hidden faces at opacity 0, and their lit colours."""
        form_starts = starts_of(self._forms.vertex_counts)[self._form[chosen]]
        bundle, vertices, faces = self._forms.take(self._form[chosen])

        link_counts = self._link_counts[chosen]
        links = spans(starts_of(self._link_counts)[chosen], link_counts)
        kinds = self._link_kinds[links]
        link = owners(self._match_counts[kinds])
        matches = spans(starts_of(self._match_counts)[kinds], self._match_counts[kinds])
        side = self._link_sides[links][link]
        shifts = np.repeat(starts_of(bundle.vertex_counts) - form_starts, link_counts)
        own, other = self._matches[side, matches] + shifts[link], self._matches[1 - side, matches]

        sums, counts = self._normals.sums.take(vertices), self._normals.counts.take(vertices)
        np.add.at(sums, own, self._normals.sums[other])
        np.add.at(counts, own, self._normals.counts[other])

        # A face is hidden when one partner matches all three corners, so each link marks vertices with its own bit.
        bits = self._hides[kinds].astype(np.int64) << spans(np.zeros_like(link_counts), link_counts) % 63
        marks = np.zeros(len(vertices), np.int64)
        np.bitwise_or.at(marks, own, bits[link])
        marked = np.flatnonzero((marks != 0).take(bundle.corners[0]))
        a, b, c = marks.take(bundle.corners.take(marked, 1))
        bundle.faces[OPACITY, marked[a & b & c != 0]] = 0
        return bundle, lit_colours(bundle, Normals(self._normals.of_faces.take(faces), sums, counts))


def _forms(
    placements: Placements, models: Models, reach: Array, uneven: Array, window: Window
) -> tuple[Array, Array, Bundle]:
    """A name for each model's form, the number of that form, and the forms."""
    meshes = placements.meshes
    names = np.array([mesh.key for mesh in meshes])[models.mesh]
    bent = np.flatnonzero(uneven)
    if len(bent):
        used, number = np.unique(models.mesh[bent], return_inverse=True)
        sizes = np.array([meshes[mesh].vertices.shape[1] for mesh in used.tolist()])
        pool = np.concatenate([meshes[mesh].vertices for mesh in used.tolist()], 1)
        counts = sizes[number]
        owner, starts = bent[owners(counts)], starts_of(counts)
        vertices = pool.take(spans(starts_of(sizes)[number], counts), 1)
        gaps = drops(vertices, models.placement[owner], reach[owner], placements, window)
        weights = mix(np.arange(sizes.max()))[spans(np.zeros_like(counts), counts)]
        names[bent] += np.add.reduceat(gaps * weights, starts)
    names = mix(names)
    _, samples, form = np.unique(names, return_index=True, return_inverse=True)
    forms = Bundle.of([meshes[mesh] for mesh in models.mesh[samples].tolist()])
    if len(chosen := np.flatnonzero(uneven[samples])):
        counts = forms.vertex_counts[chosen]
        sources = spans(starts[np.searchsorted(bent, samples[chosen])], counts)
        forms.vertices[1, spans(starts_of(forms.vertex_counts)[chosen], counts)] += gaps[sources]
    return names, form, forms


def _neighbours(placements: Placements, models: Models, window: Window) -> Pairs:
    """Pairs of models as the client meets them: once for each tile of the second that lies around the first."""
    rows = placements.rows.take(models.placement)
    plane, x, y = (rows[column].astype(np.intp) for column in ("plane", "x", "y"))
    # Footprints are cut at the window, since all the tiles beyond would pile up on its edge.
    room = window.box.high[1] - x, window.box.high[2] - y
    across, along = np.minimum([span[models.placement] for span in placements.spans], room)
    lies_flat, cells = rows["shape"] == GROUND_DECORATION, window.cell(rows)

    owner, east, north = grid_cells(across, along)
    slots = window.index(plane[owner], x[owner] + east, y[owner] + north) * 2 + lies_flat[owner]
    order = np.argsort(slots, kind="stable")
    slots, occupants = slots[order], owner[order]
    slot_counts = np.bincount(slots, minlength=window.heights.size * 2).astype(np.int16)

    owner, east, north = grid_cells(across + 2, along + 2)
    east, north = east - 1, north - 1
    ahead = (east >= 0) & ((east == across[owner]) | (north == along[owner]) | ((north < 0) & (east > 0)))
    above = ~lies_flat[owner] & (plane[owner] < PLANES - 1)
    around = window.index(plane[owner], x[owner] + east, y[owner] + north)
    first = np.concatenate([owner[ahead], owner[above]])
    visited = np.concatenate([around[ahead], around[above] + window.heights[0].size])
    wanted = visited * 2 + lies_flat[first]
    occupied = np.flatnonzero(slot_counts[wanted])
    counts = slot_counts[wanted[occupied]].astype(np.intp)
    second = occupants[spans(np.searchsorted(slots, wanted[occupied]), counts)]
    visit = np.repeat(occupied, counts)
    unlit = cells[second] > cells[first[visit]]  # the client has already lit those that it met earlier
    visit, second = visit[unlit], second[unlit]
    first, visited, hides = first[visit], visited[visit], visit < ahead.sum()

    length = window.heights.shape[2]
    low, high = (
        sum(window.heights.take(tiles + step, mode="clip") for step in (0, 1, length, length + 1)) // 4
        for tiles in (cells[first], visited)
    )
    east, north = placements.positions[:, models.placement[second]] - placements.positions[:, models.placement[first]]
    offsets = np.array([east, np.where(lies_flat[first], 0, low - high), north])

    halves = np.flatnonzero(models.second)  # of L-walls, each just after its other half
    return Pairs(
        np.concatenate([first, halves - 1]),
        np.concatenate([second, halves]),
        np.concatenate([offsets, np.zeros((3, len(halves)), int)], 1),
        np.concatenate([hides, np.zeros(len(halves), bool)]),
    )


def _boxes_touch(forms: Bundle, form: Array, pairs: Pairs) -> Array:
    starts = starts_of(forms.vertex_counts)
    low, high = np.minimum.reduceat(forms.vertices, starts, 1), np.maximum.reduceat(forms.vertices, starts, 1)
    first, second = form[pairs.first], form[pairs.second]
    apart = low.take(first, 1) > high.take(second, 1) + pairs.offsets
    apart |= high.take(first, 1) < low.take(second, 1) + pairs.offsets
    return np.flatnonzero(~apart.any(0))


def _code(form: Array, points: Array) -> Array:
    """One number for a form and a point. It is linear, so adding the code of an offset moves the point."""
    return ((form * 32768 + points[0]) * 32768 + points[1]) * 32768 + points[2]


def _sifted(wanted: Array, codes: Array) -> Array:
    """The places of all that are among the codes, and of a few others. Few are, and a search for each is slow."""
    bits = len(codes).bit_length() + 5
    held, sought = (((each * SPREAD).view(np.uint64) >> 64 - bits).view(np.int64) for each in (codes, wanted))
    present = np.zeros(1 << bits, bool)
    present[held] = True
    return np.flatnonzero(present.take(sought))


def _match(forms: Bundle, normals: Normals, form: Array, pairs: Pairs) -> tuple[Array, Array]:
    """How many pairs of vertices coincide in each pair of models, and (2, n) their numbers among the forms'."""
    lit = np.flatnonzero(normals.counts)
    owner = owners(forms.vertex_counts)[lit]
    codes = _code(owner, forms.vertices.take(lit, 1))
    order = np.argsort(codes)
    codes, lit = codes[order], lit[order]
    sizes = np.bincount(owner, minlength=len(forms.meshes))

    first, second = form[pairs.first], form[pairs.second]
    shifts, probe_counts = _code(second - first, -pairs.offsets), sizes[first]
    probes = spans(starts_of(sizes)[first], probe_counts)
    wanted = codes.take(probes) + shifts.repeat(probe_counts)
    likely = _sifted(wanted, codes)
    pair, probes, wanted = owners(probe_counts)[likely], probes[likely], wanted[likely]
    places = np.searchsorted(codes, wanted)
    hits = np.flatnonzero(codes.take(places, mode="clip") == wanted)
    counts = np.searchsorted(codes, wanted[hits], side="right") - places[hits]
    matches = np.array([np.repeat(lit[probes[hits]], counts), lit[spans(places[hits], counts)]])
    return np.bincount(np.repeat(pair[hits], counts), minlength=len(first)), matches
