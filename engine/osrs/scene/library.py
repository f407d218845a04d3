"""Builds each distinct mesh once, reading only the models that are asked for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import BASES, FRAMES, MODELS, Definitions, Group
from tilewright.engine.osrs.formats.frames import Base, Frame, decode_base, decode_frame, frame_base_id
from tilewright.engine.osrs.formats.model import Model, merge_models
from tilewright.engine.osrs.formats.model_decoder import decode_models
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.scene.meshes import Mesh, Part, make_part, orient
from tilewright.engine.osrs.scene.poses import Clip, make_clip, pose
from tilewright.engine.osrs.scene.surfaces import Surface, make_surfaces
from tilewright.engine.osrs.shapes import DECORATION, models_for

MARKER_ID = (1 << 30) - 1
MARKER_MAGENTA = 53 << 10 | 7 << 7 | 80
MOST_VERTICES = 65536
NO_LABELS: frozenset[int] = frozenset()


class MeshRequest(NamedTuple):
    shown_id: int
    model_shape: int
    turn: int  # 4 and up are mirrored
    sequence: int

    @property
    def key(self) -> int:
        return (self.shown_id << 5 | self.model_shape) << 21 | self.turn << 18 | (self.sequence + 1) << 1 | 1


class Library:
    def __init__(self, cache: Cache, definitions: Definitions) -> None:
        self.cache = cache
        self.definitions = definitions
        self.meshes: dict[MeshRequest, Mesh | None] = {}  # None where there is nothing to draw
        self._models: dict[int, Model | None] = {}  # None where it cannot be read
        self._surfaces: dict[tuple[tuple[int, ...], frozenset[int]], Surface] = {}
        self._parts: dict[int, Part] = {}
        self._clips: dict[int, Clip | None] = {}
        self._frame_sets: dict[int, Group[bytes]] = {}
        self._bases: dict[int, Group[Base]] = {}
        self.marker = _marker()

    def load(self, requests: Sequence[MeshRequest]) -> None:
        """Puts these in `meshes`, with the marker in place of any that cannot be read."""
        wanted = {}
        for request in requests:
            if request not in self.meshes:
                look = self.definitions.objects[request.shown_id]
                if look and (ids := models_for(look, request.model_shape)):
                    wanted[request] = look, ids
                else:
                    self.meshes[request] = None if look and look.complete else self.marker
        self._read_models({id_ for _, ids in wanted.values() for id_ in ids})

        sources = {}
        for request, (_, ids) in wanted.items():
            models = [model for id_ in ids if (model := self._models[id_])]
            vertices = sum(len(model.vertices) for model in models)
            if len(models) < len(ids) or vertices > MOST_VERTICES:
                self.meshes[request] = self.marker
            else:
                clip = self._clip(request.sequence)
                sources[request] = ids, clip.faded_labels if clip else NO_LABELS
        self._make_surfaces([source for source in set(sources.values()) if source not in self._surfaces])

        fresh = [self._mesh(request, wanted[request][0], self._surfaces[source]) for request, source in sources.items()]
        if fresh:
            orient(fresh)
        for mesh in fresh:
            if mesh.clip:
                mesh.poses = pose(mesh.part.surface.model, mesh.vertices, mesh.turns, mesh.clip)

    def _mesh(self, request: MeshRequest, look: ObjectDefinition, surface: Surface) -> Mesh:
        mirrored = look.mirror != (request.turn >= 4)
        key = request._replace(turn=mirrored).key
        if key not in self._parts:
            self._parts[key] = make_part(key, surface, look, mirrored)
        diagonal = request.model_shape == DECORATION and request.turn >= 4
        mesh = Mesh(request.key, self._parts[key], look, request.turn & 3, diagonal, self._clip(request.sequence))
        self.meshes[request] = mesh
        return mesh

    def _read_models(self, ids: set[int]) -> None:
        files = {}
        for id_ in sorted(ids - self._models.keys()):
            try:
                files[id_] = self.cache.read(MODELS, id_)
            except TilewrightError:
                self._models[id_] = None
        if files:
            for id_, model in zip(files, decode_models(list(files.values())), strict=True):
                self._models[id_] = model if isinstance(model, Model) else None

    def _make_surfaces(self, sources: list[tuple[tuple[int, ...], frozenset[int]]]) -> None:
        if sources:
            models = [_joined([model for id_ in ids if (model := self._models[id_])]) for ids, _ in sources]
            self._surfaces.update(zip(sources, make_surfaces(models, [faded for _, faded in sources]), strict=True))

    def _clip(self, sequence_id: int) -> Clip | None:
        """None where nothing can be played, which leaves the model at rest."""
        if sequence_id not in self._clips:
            self._clips[sequence_id] = None
            if sequence_id >= 0 and (sequence := self.definitions.sequences[sequence_id]) and sequence.frames:
                numbers = {address: number for number, address in enumerate(dict.fromkeys(sequence.frames))}
                frames = [self._frame(*address) for address in numbers]
                if any(frames):
                    order = [numbers[address] for address in sequence.frames]
                    self._clips[sequence_id] = make_clip(frames, order, sequence.durations, sequence.loop_length)
        return self._clips[sequence_id]

    def _frame(self, group: int, file: int) -> tuple[Base, Frame] | None:
        if group not in self._frame_sets:
            self._frame_sets[group] = Group(self.cache, FRAMES, group, bytes)
        try:
            if data := self._frame_sets[group][file]:
                base_id = frame_base_id(data)
                if base_id not in self._bases:
                    self._bases[base_id] = Group(self.cache, BASES, base_id, decode_base)
                if base := self._bases[base_id][0]:
                    return base, decode_frame(data, base)
        except TilewrightError:
            pass
        return None


def _joined(models: list[Model]) -> Model:
    model = models[0] if len(models) == 1 else merge_models(models)
    if len(model.vertices):
        return model
    # An empty model still takes its slot, and one vertex spares everything later a special case.
    return Model.plain(np.zeros((1, 3), np.int32), np.zeros((0, 3), np.int32), np.zeros(0, np.uint16))


def _marker() -> Mesh:
    """A magenta diamond that stands in for an object that cannot be read."""
    ring = [(28, -64, 0), (0, -64, 28), (-28, -64, 0), (0, -64, -28)]
    faces = [face for i in range(4) for face in ((4, i, (i + 1) % 4), (5, (i + 1) % 4, i))]
    vertices = np.array([*ring, (0, -112, 0), (0, 0, 0)], np.int32)
    model = Model.plain(vertices, np.array(faces, np.int32), np.full(len(faces), MARKER_MAGENTA, np.uint16))
    look, key = ObjectDefinition(ambient=30), MeshRequest(MARKER_ID, 0, 0, -1).key
    mesh = Mesh(key, make_part(key, make_surfaces([model], [NO_LABELS])[0], look, False), look, 0, False, None)
    orient([mesh])
    return mesh
