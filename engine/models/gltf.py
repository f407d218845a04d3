"""Reads glTF 2.0, as text or GLB."""

import re
from collections import defaultdict
from typing import cast, get_args

import msgspec
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.loose_json import parse_json
from tilewright.engine.models import gltf_schema as schema
from tilewright.engine.models.gltf_data import OLD_VERSION, GltfData, split_container
from tilewright.engine.models.gltf_schema import pick
from tilewright.engine.models.mesh import Material, Mesh, check_triangle_count
from tilewright.engine.models.rig import Channel, Clip, Node, Piece, Rig, Skin, Track
from tilewright.engine.models.sources import Sources, make_material
from tilewright.engine.models.surface import Surface, fan_triangles, listed_triangles, strip_triangles, transformed_uvs

_TRIANGLE_LIST = 4
_TRIANGLE_MODES = {_TRIANGLE_LIST: listed_triangles, 5: strip_triangles, 6: fan_triangles}
# Required extensions that we either follow, or can ignore at no cost to the shape.
_HARMLESS_EXTENSIONS = ("KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_lights_", "KHR_mesh_quantization")
# glTF colours are linear, but until 2019 this Unity exporter wrote sRGB. Many of Kenney's kits came through it.
_SRGB_EXPORTER = re.compile(r"UniGLTF-1\.(1?[0-9]|2[0-7])\b")


def read_gltf(data: bytes, sources: Sources) -> Mesh:
    text, binary_chunk = split_container(data)
    tree = parse_json(text, "Its JSON")
    header = msgspec.convert(tree, schema.Header, strict=False)
    if not header.asset.version.startswith("2"):
        raise TilewrightError(OLD_VERSION)
    for extension in header.extensions_required:
        if not extension.startswith(_HARMLESS_EXTENSIONS):
            raise TilewrightError(f"It needs {extension}. Export it again without that compression or extension.")
    if "EXT_mesh_gpu_instancing" in header.extensions_used:
        sources.warn("GPU instances are drawn only once. Export it again without GPU instancing.")
    document = msgspec.convert(tree, schema.Document, strict=False)
    return _Reader(document, GltfData(document, binary_chunk, sources), sources).mesh()


class _Reader:
    def __init__(self, document: schema.Document, data: GltfData, sources: Sources) -> None:
        self._document, self._data, self._sources = document, data, sources
        self._rig = Rig()
        self._places: dict[int, int] = {}  # Each of the file's nodes in the rig's order.
        self._materials: dict[int | None, Material] = {}

    def mesh(self) -> Mesh:
        document = self._document
        users: dict[tuple[int, int | None], list[int]] = defaultdict(list)
        for number in self._add_nodes():
            node = document.nodes[number]
            if node.mesh is not None:
                users[node.mesh, node.skin].append(self._places[number])
        drawn = [
            (primitive, skin, nodes if skin is None else nodes[:1])
            for (mesh, skin), nodes in users.items()
            for primitive in pick(document.meshes, mesh, "mesh").primitives
            if self._triangle_count(primitive)
        ]
        check_triangle_count(sum(self._triangle_count(primitive) * len(nodes) for primitive, _, nodes in drawn))
        self._rig.pieces = [self._piece(*each) for each in drawn]
        return self._rig.mesh([self._clip(number, each) for number, each in enumerate(document.animations)])

    def _add_nodes(self) -> list[int]:
        """Puts every node in the rig, since joints may lie outside the scene. Returns those in the scene."""
        document = self._document
        children = {child for node in document.nodes for child in node.children}
        roots = [number for number in range(len(document.nodes)) if number not in children]
        scene = set(pick(document.scenes, document.scene, "scene").nodes if document.scenes else roots)
        queue: list[tuple[int, int | None, bool]] = [(root, None, False) for root in roots]
        shown = []
        for number, parent, in_scene in queue:
            if number in self._places:
                raise ValueError(f"node {number} has more than one parent")
            node = pick(document.nodes, number, "node")
            place = self._places[number] = len(self._rig.nodes)
            matrix = None if node.matrix is None else np.reshape(node.matrix, (4, 4)).T
            self._rig.nodes.append(Node(parent, node.translation, node.rotation, node.scale, matrix))
            if in_scene := in_scene or number in scene:
                shown.append(number)
            queue += [(child, place, in_scene) for child in node.children]
        if len(self._places) < len(document.nodes):
            raise ValueError("a node is its own ancestor")
        return shown

    def _place(self, node: int) -> int:
        pick(self._document.nodes, node, "node")
        return self._places[node]

    def _triangle_count(self, primitive: schema.Primitive) -> int:
        if primitive.mode not in _TRIANGLE_MODES or "POSITION" not in primitive.attributes:
            return 0
        accessor = primitive.attributes["POSITION"] if primitive.indices is None else primitive.indices
        corners = pick(self._document.accessors, accessor, "accessor").count
        return corners // 3 if primitive.mode == _TRIANGLE_LIST else max(corners - 2, 0)

    def _piece(self, primitive: schema.Primitive, skin: int | None, nodes: list[int]) -> Piece:
        def attribute(name: str, *widths: int) -> Array | None:
            return self._data.array(primitive.attributes[name], *widths) if name in primitive.attributes else None

        if primitive.targets:
            self._sources.warn("morph targets are left out. Apply them, or animate with bones.")
        number = primitive.material
        entry = schema.Material() if number is None else pick(self._document.materials, number, "material")
        if number not in self._materials:
            self._materials[number] = self._material(entry)
        positions = self._data.array(primitive.attributes["POSITION"], 3)
        indices = np.arange(len(positions)) if primitive.indices is None else self._data.array(primitive.indices, 1)
        uvs = attribute("TEXCOORD_0", 2)
        if use := entry.base.texture:
            change = use.extensions.transform
            uvs = attribute(f"TEXCOORD_{use.tex_coord if change.tex_coord is None else change.tex_coord}", 2)
            if uvs is not None:
                uvs = transformed_uvs(uvs, change.offset, change.scale, change.rotation)
        triangles = _TRIANGLE_MODES[primitive.mode](indices.ravel())
        colours = _colours(entry, attribute("COLOR_0", 3, 4))
        if not _SRGB_EXPORTER.match(self._document.asset.generator):
            colours[:, :3] = _srgb(colours[:, :3])
        surface = Surface(self._materials[number], positions, triangles, attribute("NORMAL", 3), uvs, colours)
        mesh, vertices = surface.mesh_and_vertices()
        return Piece(mesh, nodes, None if skin is None else self._skin(skin, primitive, vertices))

    def _material(self, entry: schema.Material) -> Material:
        use, glow = entry.base.texture, entry.emissive_texture
        texture = self._data.texture(use.index) if use else None
        if texture and entry.alpha_mode == "OPAQUE":
            texture = texture.opaque
        # With an image of its own, the glow covers only part of the surface.
        glows_all_over = not glow or bool(
            use and self._data.image_number(glow.index) == self._data.image_number(use.index)
        )
        return make_material(
            entry.name,
            texture,
            blend=entry.alpha_mode == "BLEND",
            emissive=max(entry.emissive_factor) > 0 and glows_all_over,
            double_sided=entry.double_sided,
        )

    def _skin(self, number: int, primitive: schema.Primitive, vertices: Array) -> Skin | None:
        skin, attributes = pick(self._document.skins, number, "skin"), primitive.attributes
        sets = [n for n in range(4) if f"JOINTS_{n}" in attributes and f"WEIGHTS_{n}" in attributes]
        if not sets:
            return None
        slots, weights = (
            np.hstack([self._data.array(attributes[f"{name}_{n}"], 4)[vertices] for n in sets])
            for name in ("JOINTS", "WEIGHTS")
        )
        if skin.inverse_bind_matrices is None:
            inverse_binds = np.tile(np.eye(4), (len(skin.joints), 1, 1))
        else:
            inverse_binds = self._data.array(skin.inverse_bind_matrices, 16).reshape(-1, 4, 4).mT[: len(skin.joints)]
        return Skin([self._place(joint) for joint in skin.joints], inverse_binds, slots, weights)

    def _clip(self, number: int, animation: schema.Animation) -> Clip:
        clip = Clip(animation.name or f"#{number}", [])
        try:
            for channel in animation.channels:
                target, sampler = channel.target, pick(animation.samplers, channel.sampler, "sampler")
                if target.node is not None and target.path in get_args(Channel):
                    times, values = self._data.array(sampler.input, 1)[:, 0], self._data.array(sampler.output, 3, 4)
                    path = cast(Channel, target.path)
                    clip.tracks.append(Track(self._place(target.node), path, times, values, sampler.interpolation))
        except ValueError as error:
            self._sources.warn(f'the animation "{clip.name}" is left out: {error}. Export it again.')
            clip.tracks.clear()
        return clip


def _colours(material: schema.Material, vertex_colours: Array | None) -> Array:
    colours = np.array([material.base.factor], np.float32)
    if vertex_colours is not None:
        colours = np.repeat(colours, len(vertex_colours), axis=0)
        colours[:, : vertex_colours.shape[1]] *= vertex_colours
    if material.alpha_mode == "OPAQUE":
        colours[:, 3] = 1
    return colours


def _srgb(linear: Array) -> Array:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
