"""A scene as glTF 2.0. No extension is required, so that every importer reads it."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Point
from tilewright.engine.scenes import glb
from tilewright.engine.scenes.description import (
    HOLE,
    LAMP_COLOUR,
    Faces,
    Image,
    Material,
    Motion,
    Node,
    Progress,
    Scene,
    Shape,
)
from tilewright.engine.scenes.glb import Chunks

UNLIT, LIGHTS = "KHR_materials_unlit", "KHR_lights_punctual"
_NEAREST, _LINEAR, _MIPMAPPED, _CLAMP, _REPEAT = 9728, 9729, 9987, 33071, 10497


class _Primitive(Struct, omit_defaults=True, gc=False):
    attributes: dict[str, int]
    indices: int
    material: int
    targets: list[dict[str, int]] | None = None


class _Mesh(Struct, gc=False):
    name: str
    primitives: list[_Primitive]


class _Node(Struct, omit_defaults=True, gc=False):
    name: str
    mesh: int | None = None
    translation: Point | None = None
    extras: dict[str, Any] | None = None
    rotation: tuple[float, ...] | None = None
    children: list[int] | None = None
    extensions: dict[str, Any] | None = None


class GltfWriter:
    def __init__(self, scene: Scene, job: Progress) -> None:
        self.nodes = self.triangles = 0  # of what is seen
        self._file, self._baked = glb.GltfFile(), scene.baked
        self._nodes, self._mesh_list = self._file.lists["nodes"], self._file.lists["meshes"]
        self._shapes: list[Shape] = []  # kept, so that no other object takes their identities
        self._meshes: dict[int, tuple[int, int]] = {}  # by the identity of a shape: its number and its triangles
        self._faces: dict[int, tuple[list[tuple[int, int, bool]], int]] = {}  # the same, for lists of faces
        self._materials: dict[Material, int] = {}
        self._textures: dict[Image, int] = {}
        self._lights: dict[tuple[float, float], int] = {}
        self._moving: dict[str, list[tuple[int, Motion]]] = defaultdict(list)
        roots = []
        for node in scene.nodes:
            with job.aside():
                roots.append(self._node(node))
                self._file.store()  # now, while the next is being built
        job.progress(None, "Writing")
        for name, moving in sorted(self._moving.items()):
            self._animation(name, moving)
        self._file.add("scenes", name=scene.name, nodes=roots, extras=scene.extras)

    def glb(self) -> Chunks:
        return self._file.as_glb(**self._extensions())

    def gltf(self, buffer_uri: str) -> tuple[bytes, Chunks]:
        """The JSON, and the buffer that it names."""
        return self._file.as_gltf(buffer_uri, **self._extensions())

    def _extensions(self) -> dict[str, Any]:
        used = [UNLIT] * any(self._baked or each.glows for each in self._materials) + [LIGHTS] * bool(self._lights)
        lights = [
            {"name": "Lamp", "type": "point", "color": LAMP_COLOUR, "range": reach, "intensity": intensity}
            for reach, intensity in self._lights
        ]
        more: dict[str, Any] = {"extensionsUsed": used} if used else {}
        return more | ({"extensions": {LIGHTS: {"lights": lights}}} if lights else {})

    def _node(self, node: Node) -> int:
        entry, number = _Node(node.name, None, None, node.extras), len(self._nodes)
        self._nodes.append(entry)
        if node.children:
            entry.children = [self._node(child) for child in node.children]
            return number
        entry.translation = node.position
        if shape := node.shape:
            entry.mesh, triangles = self._meshes.get(id(shape)) or self._mesh(shape)
            if node.collision != "colonly":
                self.nodes += 1
                self.triangles += triangles
            if shape.motion:
                self._moving[shape.motion.name].append((number, shape.motion))
        if node.turns:
            half = -node.turns * math.pi / 4
            entry.rotation = 0, round(math.sin(half), 7), 0, round(math.cos(half), 7)
        if node.collision:
            entry.name += f"-{node.collision}"
        if node.light:
            light = node.light, node.energy or (node.light / 4) ** 2
            entry.extensions = {LIGHTS: {"light": self._lights.setdefault(light, len(self._lights))}}
        return number

    def _mesh(self, shape: Shape) -> tuple[int, int]:
        accessor, primitives = self._file.accessor, []
        plain = textured = {"POSITION": accessor(glb.POSITIONS, shape.positions)}
        if shape.colours is not None:
            plain["COLOR_0"] = accessor(glb.COLOURS, shape.colours)
        if shape.normals is not None:
            plain["NORMAL"] = accessor(glb.NORMALS, shape.normals)
        targets = shape.motion and [{"POSITION": accessor(glb.POSITIONS, shift)} for shift in shape.motion.shifts]
        if targets and shape.normals is not None:  # Godot makes tangents for these, and reports an error without UVs
            uvs = np.zeros((len(shape.positions), 2), np.float32) if shape.uvs is None else shape.uvs
            plain["TEXCOORD_0"] = accessor(glb.UVS, uvs)
        groups, triangles = self._faces.get(id(shape.faces)) or self._groups(shape.faces)
        for indices, material, has_image in groups:
            if has_image and textured is plain and shape.uvs is not None:
                textured = plain | {"TEXCOORD_0": accessor(glb.UVS, shape.uvs)}
            primitives.append(_Primitive(textured if has_image else plain, indices, material, targets))
        self._meshes[id(shape)] = found = len(self._shapes), triangles
        self._mesh_list.append(_Mesh(shape.name, primitives))
        self._shapes.append(shape)
        return found

    def _groups(self, faces: Faces) -> tuple[list[tuple[int, int, bool]], int]:
        groups, count = [], 0
        for material, triangles in faces:
            if (number := self._materials.get(material)) is None:
                number = self._materials[material] = self._material(material)
            role = glb.SHORT_INDEXES if triangles.itemsize == 2 else glb.LONG_INDEXES
            groups.append((self._file.accessor(role, triangles), number, material.image is not None))
            count += len(triangles)
        self._faces[id(faces)] = groups, count
        return groups, count

    def _material(self, material: Material) -> int:
        surface: dict[str, Any] = {"metallicFactor": 0}
        entry: dict[str, Any] = {"name": material.name, "pbrMetallicRoughness": surface, "alphaMode": material.mode}
        if material.image:
            surface["baseColorTexture"] = {"index": self._texture(material.image)}
        if material.mode == "MASK":
            entry["alphaCutoff"] = HOLE
        if self._baked or material.glows:  # emission would leave out the vertex colours
            entry["extensions"] = {UNLIT: {}}
        if any(material.scroll):
            entry["extras"] = {"scroll": material.scroll}
        self._file.lists["materials"].append(entry)
        return len(self._materials)

    def _texture(self, image: Image) -> int:
        if image not in self._textures:
            source = self._file.add(
                "images", name=image.key, mimeType="image/png", bufferView=self._file.view(image.png())
            )
            filters = {"magFilter": _NEAREST if image.sharp else _LINEAR, "minFilter": _MIPMAPPED}
            sampler = self._file.add("samplers", **filters, wrapS=_CLAMP if image.clamp_u else _REPEAT)
            self._textures[image] = self._file.add("textures", source=source, sampler=sampler)
        return self._textures[image]

    def _animation(self, name: str, moving: list[tuple[int, Motion]]) -> None:
        numbers: dict[tuple[int, bytes, bytes], int] = {}
        samplers, channels = list[dict[str, Any]](), []
        for node, motion in moving:
            key = len(motion.shifts), motion.times.tobytes(), motion.poses.tobytes()
            if key not in numbers:
                numbers[key] = len(samplers)
                weights: Array = np.eye(len(motion.shifts) + 1)[motion.poses, 1:].ravel()
                keys = self._file.accessor(glb.TIMES, motion.times), self._file.accessor(glb.KEYS[1], weights)
                samplers.append(
                    {"input": keys[0], "output": keys[1], "interpolation": ("STEP", "LINEAR")[motion.smooth]}
                )
            channels.append({"sampler": numbers[key], "target": {"node": node, "path": "weights"}})
        self._file.lists["animations"].append({"name": name, "samplers": samplers, "channels": channels})
