"""Reads libGDX's g3dj and g3db."""

from collections import defaultdict
from typing import Any, TypeVar, get_args

import msgspec
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.loose_json import parse_json
from tilewright.engine.models import g3d_schema as schema
from tilewright.engine.models.mesh import Material, Mesh, check_triangle_count
from tilewright.engine.models.rig import Channel, Clip, Node, Piece, Rig, Skin, Track, compose
from tilewright.engine.models.sources import Sources, make_material
from tilewright.engine.models.surface import Surface, listed_triangles, strip_triangles, transformed_uvs
from tilewright.engine.models.ubjson import parse_ubjson

_ATTRIBUTE_WIDTHS = {
    "POSITION": 3,
    "NORMAL": 3,
    "TANGENT": 3,
    "BINORMAL": 3,
    "COLOR": 4,
    "COLORPACKED": 1,
    "TEXCOORD": 2,
    "BLENDWEIGHT": 2,
}
_TRIANGLE_TYPES = {"TRIANGLES": listed_triangles, "TRIANGLE_STRIP": strip_triangles}
# The columns of a mesh's vertices by kind of attribute. Numbered kinds have several.
_Attributes = dict[str, list[Array]]
_Item = TypeVar("_Item")


def read_g3dj(data: bytes, sources: Sources) -> Mesh:
    return _Reader(parse_json(data, "Its JSON"), sources).mesh()


def read_g3db(data: bytes, sources: Sources) -> Mesh:
    return _Reader(_with_lists(parse_ubjson(data)), sources).mesh()


def _with_lists(tree: Any) -> Any:
    """The schema checks lists, so only the two bulky kinds of array stay packed."""
    if isinstance(tree, dict):
        return {key: value if key in ("vertices", "indices") else _with_lists(value) for key, value in tree.items()}
    if isinstance(tree, list):
        return [_with_lists(item) for item in tree]
    return tree.tolist() if isinstance(tree, np.ndarray) else tree


class _Reader:
    def __init__(self, tree: Any, sources: Sources) -> None:
        self._document = msgspec.convert(tree, schema.Document, strict=False)
        self._sources = sources
        self._rig = Rig()
        self._places: dict[schema.Name, int] = {}
        self._entries = {material.id: material for material in self._document.materials}
        self._materials: dict[schema.Name, Material] = {}
        self._parts: dict[schema.Name, tuple[_Attributes, schema.MeshPart]] = {}
        for mesh in self._document.meshes:
            attributes = _attributes(mesh)
            self._parts |= {part.id: (attributes, part) for part in mesh.parts}

    def mesh(self) -> Mesh:
        rigid: dict[tuple[schema.Name, schema.Name], list[int]] = defaultdict(list)
        drawn: list[tuple[schema.NodePart, list[int]]] = []
        queue: list[tuple[schema.Node, int | None]] = [(node, None) for node in self._document.nodes]
        for place, (node, parent) in enumerate(queue):
            self._places.setdefault(node.id, place)
            self._rig.nodes.append(Node(parent, node.translation[:3], node.rotation, node.scale[:3]))
            queue += [(child, place) for child in node.children]
            for part in node.parts:
                if part.bones:
                    drawn.append((part, [place]))
                else:
                    rigid[part.meshpartid, part.materialid].append(place)
        drawn += [(schema.NodePart(*names), nodes) for names, nodes in rigid.items()]
        counts = [
            _triangle_count(_named(self._parts, part.meshpartid, "mesh part")[1]) * len(nodes) for part, nodes in drawn
        ]
        check_triangle_count(sum(counts))
        self._rig.pieces = [self._piece(*each) for each, count in zip(drawn, counts, strict=True) if count]
        return self._rig.mesh([self._clip(animation) for animation in self._document.animations])

    def _piece(self, part: schema.NodePart, nodes: list[int]) -> Piece:
        attributes, faces = self._parts[part.meshpartid]
        triangles = _TRIANGLE_TYPES[faces.type](_numbers(faces.indices).astype(np.int64) & 0xFFFF)
        entry = _named(self._entries, part.materialid, "material")
        image = next((texture for texture in entry.textures if texture.type.upper() == "DIFFUSE"), None)
        normals, uvs = (next(iter(attributes[kind]), None) for kind in ("NORMAL", "TEXCOORD"))
        if image and uvs is not None:
            uvs = transformed_uvs(uvs, image.uv_translation[:2], image.uv_scaling[:2])
        if entry.id not in self._materials:
            texture = self._sources.texture(image.filename) if image else None
            # fbx-conv copies the diffuse colour into `emissive`, so that key says nothing about glow.
            self._materials[entry.id] = make_material(str(entry.id), texture, blend=entry.opacity < 1, emissive=False)
        colours = _vertex_colours(attributes) * (*entry.diffuse[:3], entry.opacity)
        surface = Surface(self._materials[entry.id], attributes["POSITION"][0], triangles, normals, uvs, colours)
        mesh, vertices = surface.mesh_and_vertices()
        if not (part.bones and attributes["BLENDWEIGHT"]):
            return Piece(mesh, nodes)
        slots, weights = np.stack(attributes["BLENDWEIGHT"])[:, vertices].T
        binds = compose(
            np.array([bone.translation[:3] for bone in part.bones]),
            np.array([bone.rotation for bone in part.bones]),
            np.array([bone.scale[:3] for bone in part.bones]),
        )
        joints = [_named(self._places, bone.node, "node") for bone in part.bones]
        return Piece(mesh, nodes, Skin(joints, np.linalg.inv(binds), slots, weights))

    def _clip(self, animation: schema.Animation) -> Clip:
        tracks = []
        for motion in animation.bones:
            for channel in get_args(Channel):
                keys = [(key.keytime, key.value) for key in getattr(motion, channel)]
                keys += [(key.keytime, value) for key in motion.keyframes if (value := getattr(key, channel))]
                if keys and motion.bone_id in self._places:
                    keys.sort()
                    times = np.array([milliseconds / 1000 for milliseconds, _ in keys])
                    values = np.array([value[: 4 if channel == "rotation" else 3] for _, value in keys])
                    tracks.append(Track(self._places[motion.bone_id], channel, times, values))
        return Clip(str(animation.id), tracks)


def _named(items: dict[schema.Name, _Item], name: schema.Name, kind: str) -> _Item:
    if name not in items:
        raise ValueError(f'it uses the {kind} "{name}", which does not exist')
    return items[name]


def _triangle_count(part: schema.MeshPart) -> int:
    if not isinstance(part.indices, list | np.ndarray):
        raise ValueError(f'the indices of "{part.id}" are not a list')
    return {"TRIANGLES": len(part.indices) // 3, "TRIANGLE_STRIP": max(len(part.indices) - 2, 0)}.get(part.type, 0)


def _numbers(values: Any) -> Array:
    if not isinstance(values, np.ndarray):
        values = np.array(msgspec.convert(values, list[float], strict=False))
    return values.astype(np.float32)


def _attributes(mesh: schema.Mesh) -> _Attributes:
    kinds = [name.rstrip("0123456789") for name in mesh.attributes]
    if unknown := set(kinds) - set(_ATTRIBUTE_WIDTHS):
        raise ValueError(f'"{min(unknown)}" is not a vertex attribute')
    ends = np.cumsum([_ATTRIBUTE_WIDTHS[kind] for kind in kinds])
    vertices = _numbers(mesh.vertices)
    if "POSITION" not in kinds or len(vertices) % ends[-1]:
        raise ValueError("a mesh's vertices do not fit its attributes")
    attributes: _Attributes = defaultdict(list)
    for kind, columns in zip(kinds, np.split(vertices.reshape(-1, ends[-1]), ends[:-1], axis=1), strict=True):
        attributes[kind].append(columns)
    return attributes


def _vertex_colours(attributes: _Attributes) -> Array:
    if attributes["COLORPACKED"]:
        colours = np.ascontiguousarray(attributes["COLORPACKED"][0], "<f4").view(np.uint8).copy()
        # libGDX drops the lowest bit of alpha, which keeps the float from being a NaN.
        colours[colours[:, 3] == 254, 3] = 255
        return colours / 255
    return next(iter(attributes["COLOR"]), np.ones(4))
