"""A worker's part of an export: one region as arrays, without the meshes that it has sent before."""

from dataclasses import dataclass, field

import numpy as np

from tilewright.engine.arrays import Array, mix, spans, starts_of
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.export.forms import (
    Form,
    Outline,
    drawn_points,
    forms_of,
    motion_of,
    normals_of,
    positions_of,
    slices_of,
)
from tilewright.engine.osrs.export.ground import Floor
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.scene.bending import bends, drops
from tilewright.engine.osrs.scene.builder import Layout, colours_of
from tilewright.engine.osrs.scene.meshes.library import Library
from tilewright.engine.osrs.scene.meshes.mesh import Mesh
from tilewright.engine.osrs.scene.placement import DIAGONAL, SLOTS, STRAIGHT
from tilewright.engine.osrs.scene.textures import load_texture
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.scenes.description import Motion, Request
from tilewright.engine.world.batch import Known, Pack
from tilewright.engine.world.texture import Texture

# Other programs have no depth bias, so what lies flat on something else is moved off it. In tiles.
SLOT_LIFTS = np.array([0, 2, 2, 8]) / 1024
PLANE_LIFT, NEIGHBOUR_LIFT, OFF_THE_WALL = 4 / 1024, 1 / 2048, 8 / 1024
OUTLINE, MESH, COLOURS, BEND = range(4)  # the columns of a parcel's keys


@dataclass
class Parcel:
    rows: Array  # one for each drawn model
    positions: Array  # in view space
    keys: Array  # (n, 4). The bend of a straight model is 0
    definitions: dict[int, tuple[str, bool]]  # by id: the name, and whether it blocks the way
    outlines: dict[int, Outline] = field(default_factory=dict)
    meshes: Pack | None = None  # positions, with normals beside them if light is not baked
    bent: Pack | None = None  # positions, by the key of the bend
    colours: Pack | None = None
    shown: dict[int, bytes] = field(default_factory=dict)  # by colours: a bool for each face, if some are hidden
    motions: dict[int, Motion] = field(default_factory=dict)
    textures: dict[int, Texture] = field(default_factory=dict)
    floors: dict[int, Floor] = field(default_factory=dict)  # by plane
    problem: str | None = None


class Packer:
    """It serves one export."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._forms: dict[int, Form] = {}
        self._positions: dict[int, Array] = {}
        self._known = Known()
        self._textures = {-1}
        self._bends = {0}

    def parcel(self, layout: Layout, own: Array, window: Window, library: Library, floors: dict[int, Floor]) -> Parcel:
        """`own` chooses among the layout's models."""
        meshes = layout.placements.meshes
        own = own[np.array([mesh.part.surface.drawn_faces > 0 for mesh in meshes], bool)[layout.models.mesh[own]]]
        mesh, rows = layout.models.mesh[own], layout.placements.rows.take(layout.models.placement[own])
        keys = np.zeros((len(own), 4), np.int64)
        keys[:, [OUTLINE, MESH]] = np.array([(each.part.key, each.key) for each in meshes], np.int64).reshape(-1, 2)[
            mesh
        ]
        looks = {id_: library.definitions.placed(id_) for id_ in np.unique(rows["id"]).tolist()}
        definitions = {id_: (look.name, look.walk_mode != 0) for id_, look in looks.items()}
        parcel = Parcel(rows, _places(layout, own, rows), keys, definitions, floors=floors)
        if len(own):
            numbers, samples = np.unique(mesh, return_index=True)
            sequences = [looks[id_].sequence for id_ in rows["id"][samples].tolist()]
            self._add_meshes(parcel, dict(zip((meshes[n] for n in numbers.tolist()), sequences, strict=True)))
            self._add_colours(parcel, layout, own)
            self._add_bends(parcel, layout, own, window)
        codes = [each.codes for each in (*parcel.outlines.values(), *(floor.outline for floor in floors.values()))]
        used = np.flatnonzero(np.bincount(np.concatenate([[0], *codes]) >> 1)) - 1
        for id_ in set(used.tolist()) - self._textures:
            parcel.textures[id_] = load_texture(library.cache, library.definitions.textures[id_])
            self._textures.add(id_)
        return parcel

    def _add_meshes(self, parcel: Parcel, sequences: dict[Mesh, int]) -> None:
        fresh = [mesh for mesh in sequences if mesh.key not in self._positions]
        if unformed := {mesh.part.key: mesh for mesh in fresh if mesh.part.key not in self._forms}:
            self._forms.update(zip(unformed, forms_of(list(unformed.values())), strict=True))
            parcel.outlines = {key: self._forms[key].outline for key in unformed}
        runs = {}
        for mesh in fresh:
            form = self._forms[mesh.part.key]
            runs[mesh.key] = positions = self._positions[mesh.key] = positions_of(mesh, form)
            if not self._request.baked:
                runs[mesh.key] = np.hstack([positions, normals_of(form, positions)])
            if self._request.animations and (motion := motion_of(mesh, form, sequences[mesh])):
                parcel.motions[mesh.key] = motion
        if runs:
            counts = np.array([len(run) for run in runs.values()])
            parcel.meshes = Pack(np.array(list(runs)), counts, np.concatenate(list(runs.values())))

    def _add_colours(self, parcel: Parcel, layout: Layout, own: Array) -> None:
        if self._request.baked:
            parcel.keys[:, COLOURS], lit = colours_of(layout, own, self._known)
            fresh = lit.keys
        else:
            parcel.keys[:, COLOURS] = parcel.keys[:, OUTLINE]
            fresh = np.array(list(parcel.outlines), np.int64)
        if not len(fresh):
            return
        self._known.keys["colours"] = np.sort(np.concatenate([self._known.keys["colours"], fresh]))
        parts = dict(parcel.keys[:, [COLOURS, OUTLINE]].tolist())
        forms = [self._forms[parts[key]] for key in fresh.tolist()]
        counts, faces = np.array([(len(form.points), len(form.outline.triangles)) for form in forms]).T
        colours = np.concatenate([form.colours for form in forms])
        vertices = np.concatenate([form.outline.triangles for form in forms], dtype=np.int32)
        vertices += starts_of(counts).astype(np.int32).repeat(faces)[:, None]
        if self._request.baked:
            corners = lit.data.view("<u4").reshape(-1, 3).take(spans(starts_of(lit.counts) // 3, faces), 0)
            shown = corners[:, 0] >> 24 > 1
            colours[vertices.compress(shown, 0)] = corners.compress(shown, 0)
        else:
            shown = colours[vertices[:, 0]] >> 24 > 1
        runs, partial = slices_of(faces), np.flatnonzero(~np.logical_and.reduceat(shown, starts_of(faces)))
        parcel.shown = {int(fresh[place]): shown[runs[place]].tobytes() for place in partial.tolist()}
        parcel.colours = Pack(fresh, counts, colours.view(np.uint8).reshape(-1, 4))

    def _add_bends(self, parcel: Parcel, layout: Layout, own: Array, window: Window) -> None:
        models = layout.models.take(own)
        reach, uneven = bends(layout.placements, models, window)
        if not len(chosen := np.flatnonzero(uneven & (reach > 0))):
            return
        # The model's own points are bent, since there are fewer of them than vertices.
        numbers = models.mesh[chosen]
        meshes = {number: layout.placements.meshes[number] for number in np.unique(numbers).tolist()}
        points = {number: drawn_points(mesh, self._forms[mesh.part.key]) for number, mesh in meshes.items()}
        runs = [points[number] for number in numbers.tolist()]
        counts = np.array([run.shape[1] for run in runs])
        owner, starts = chosen.repeat(counts), starts_of(counts)
        joined = np.concatenate(runs, 1, dtype=np.int32)
        gaps = drops(joined, models.placement[owner], reach[owner], layout.placements, window)
        # Copies that bend alike share their positions.
        weights = mix(np.arange(counts.max()))[spans(np.zeros_like(counts), counts)]
        sums = np.add.reduceat(gaps * weights, starts)
        parcel.keys[chosen, BEND] = keys = np.where(sums != 0, mix(sums, parcel.keys[chosen, MESH]), 0)
        fresh = {key: place for place, key in enumerate(keys.tolist()) if key not in self._bends}
        if not fresh:
            return
        self._bends.update(fresh)
        places = list(fresh.values())
        bent = [meshes[number] for number in numbers[places].tolist()]
        vertices = [self._forms[mesh.part.key].points for mesh in bent]
        counts, positions = np.array(list(map(len, vertices))), np.concatenate([self._positions[m.key] for m in bent])
        positions[:, 1] -= gaps.take(np.concatenate(vertices) + starts[places].repeat(counts)) / np.float32(TILE)
        parcel.bent = Pack(keys[places], counts, positions)


def _places(layout: Layout, own: Array, rows: Array) -> Array:
    placements, models = layout.placements, layout.models.take(own)
    chosen = models.placement
    east, north = (placements.positions[:, chosen] + placements.offsets[:, chosen] * (models.second == 0)) / TILE
    outward = np.array([(DIAGONAL if mesh.diagonal else STRAIGHT)[mesh.turns] for mesh in placements.meshes])
    flush = outward.reshape(-1, 2)[models.mesh].T * (SLOTS[rows["shape"]] == shapes.DECORATION_SLOT) * OFF_THE_WALL
    lifts = SLOT_LIFTS[SLOTS[rows["shape"]]] + rows["plane"] * PLANE_LIFT
    lifts += ((rows["x"] & 1) + (rows["y"] & 1) * 2) * NEIGHBOUR_LIFT
    return np.stack([east + flush[0], placements.heights[chosen] / TILE + lifts, -north - flush[1]], 1)
