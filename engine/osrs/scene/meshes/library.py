"""Builds each distinct mesh once, reading only the models that are asked for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tilewright.engine.arrays import divide
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.osrs.formats.models.model import Model, merge_models
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.scene.animation.clips import Clips
from tilewright.engine.osrs.scene.animation.poses import STILL, Clip, Poses, pose
from tilewright.engine.osrs.scene.meshes.mesh import UNSCALED, Figure, Mesh, Part, make_part, orient
from tilewright.engine.osrs.scene.meshes.surfaces import Surface, make_surfaces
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


def _key(name: int, model_shape: int, turn: int, sequence: int) -> int:
    """What the renderer knows a mesh by. It is odd, unlike the keys of shared light."""
    return (name << 5 | model_shape) << 21 | turn << 18 | (sequence + 1) << 1 | 1


class Library:
    def __init__(self, cache: Cache, definitions: Definitions) -> None:
        self.cache = cache
        self.definitions = definitions
        self.meshes: dict[MeshRequest, Mesh | None] = {}  # None where there is nothing to draw
        # For `placement`, by packed id, shape and rotation, and the id that shows: a recipe and its two meshes.
        self.recipes: dict[tuple[int, int], tuple[tuple[int, ...], Mesh | None, Mesh | None]] = {}
        self._models: dict[int, Model | None] = {}  # None where it cannot be read
        self._surfaces: dict[tuple[tuple[int, ...], frozenset[int]], Surface] = {}
        self._parts: dict[int, Part] = {}
        self._clips = Clips(cache, definitions)
        self._editions, self._added_models = definitions.editions, definitions.added_models
        self.marker = _marker()

    def load(self, requests: Sequence[MeshRequest]) -> None:
        """Puts these in `meshes`, with the marker in place of any that cannot be read."""
        self.forget_edited()
        wanted = {}
        for request in requests:
            if request not in self.meshes:
                look = self.definitions.objects[request.shown_id]
                if look and (ids := models_for(look, request.model_shape)):
                    wanted[request] = look, ids
                else:
                    self.meshes[request] = None if look and look.complete else self.marker
        self._read_models({id_ for _, ids in wanted.values() for id_ in ids})

        sources, clips = {}, {}
        for request, (look, ids) in wanted.items():
            models = [model for id_ in ids if (model := self._models[id_])]
            vertices = sum(len(model.vertices) for model in models)
            if len(models) < len(ids) or vertices > MOST_VERTICES:
                self.meshes[request] = self.marker
            else:
                points = vertices + sum(len(model.faces) for model in models)
                clips[request] = clip = self._clips.get(request.sequence, points, repeats=isinstance(look, Figure))
                sources[request] = ids, clip.faded_labels if clip else NO_LABELS
        self._make_surfaces([source for source in set(sources.values()) if source not in self._surfaces])

        fresh = [
            self._mesh(request, wanted[request][0], self._surfaces[source], clips[request])
            for request, source in sources.items()
        ]
        if fresh:
            orient(fresh)
        for mesh in fresh:
            if mesh.clip:
                mesh.set_poses(pose(mesh.part.surface.model, mesh.vertices, mesh.turns, mesh.clip))
            if isinstance(mesh.look, Figure) and mesh.look.posed_scale != UNSCALED:
                _scale_poses(mesh, mesh.look.posed_scale)

    def forget_edited(self) -> None:
        editions, added = self.definitions.editions, self.definitions.added_models
        if editions is self._editions:
            return
        objects = {id_ for id_, _ in editions.items() ^ self._editions.items()}
        models = {id_ for id_, _ in added.items() ^ self._added_models.items()}
        self._editions, self._added_models, self.recipes = editions, added, {}
        self.meshes = {request: mesh for request, mesh in self.meshes.items() if request.shown_id not in objects}
        self._models = {id_: model for id_, model in self._models.items() if id_ not in models}
        self._surfaces = {source: each for source, each in self._surfaces.items() if models.isdisjoint(source[0])}

    def _mesh(self, request: MeshRequest, look: ObjectDefinition, surface: Surface, clip: Clip | None) -> Mesh:
        shown_id, shape, turn, sequence = request
        name, mirrored = self._editions.get(shown_id, shown_id), look.mirror != (turn >= 4)
        key = _key(name, shape, mirrored, sequence)
        if key not in self._parts:
            self._parts[key] = make_part(key, surface, look, mirrored)
        diagonal = shape == DECORATION and turn >= 4
        mesh = Mesh(_key(name, shape, turn, sequence), self._parts[key], look, turn & 3, diagonal, clip)
        self.meshes[request] = mesh
        return mesh

    def _read_models(self, ids: set[int]) -> None:
        files = {}
        for id_ in sorted(ids - self._models.keys()):
            if (data := self.definitions.model_file(id_)) is None:
                self._models[id_] = None
            else:
                files[id_] = data
        if files:
            for id_, model in zip(files, decode_models(list(files.values())), strict=True):
                self._models[id_] = model if isinstance(model, Model) else None

    def _make_surfaces(self, sources: list[tuple[tuple[int, ...], frozenset[int]]]) -> None:
        if sources:
            models = [_joined([model for id_ in ids if (model := self._models[id_])]) for ids, _ in sources]
            self._surfaces.update(zip(sources, make_surfaces(models, [faded for _, faded in sources]), strict=True))


def _scale_poses(mesh: Mesh, scale: tuple[int, int, int]) -> None:
    """Its vertices at rest keep their size, because they are what is lit."""
    poses = mesh.poses or Poses(mesh.vertices[:, None], None)
    mesh.set_poses(Poses(divide(poses.vertices * np.array(scale)[:, None, None], 128), poses.alphas))
    mesh.clip = mesh.clip or STILL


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
    look, key = ObjectDefinition(ambient=30), _key(MARKER_ID, 0, 0, -1)
    mesh = Mesh(key, make_part(key, make_surfaces([model], [NO_LABELS])[0], look, False), look, 0, False, None)
    orient([mesh])
    return mesh
