"""Reads Wavefront OBJ."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from io import StringIO
from itertools import islice

import numpy as np

from tilewright.engine.arrays import Array, owners
from tilewright.engine.models.mesh import MOST_TRIANGLES, Mesh, check_triangle_count, join_meshes
from tilewright.engine.models.mtl import MtlMaterial, decode_text, number_text, read_libraries, statements
from tilewright.engine.models.polygons import triangulate
from tilewright.engine.models.sources import Sources, make_material
from tilewright.engine.models.surface import Surface, flipped_uvs, transformed_uvs, triangle_normals

_CORNER_PARTS = ("v", "vt", "vn")
_FACE_LINES = re.compile(rb"\nf[ \t].*+(?:\nf[ \t].*+){0,10000}+")
_NOT_CORNERS = re.compile(rb"[#\\].*")
_FAILED_TEXT = re.compile(r"could not convert string (.*) to ")


@dataclass
class _Contents:
    rows: dict[str, list[str]] = field(default_factory=lambda: {keyword: [] for keyword in _CORNER_PARTS})
    corners: list[str] = field(default_factory=list)  # A line for each corner, and a string for each face.
    # For each face: its corner count, material and smoothing group, then how many v, vt and vn came before it.
    faces: list[tuple[int, ...]] = field(default_factory=list)
    material_names: dict[str, int] = field(default_factory=lambda: {"": 0})
    libraries: list[str] = field(default_factory=list)
    polypaint: list[str] = field(default_factory=list)


def read_obj(data: bytes, sources: Sources) -> Mesh:
    _check_size(data)
    contents = _scan(decode_text(data))
    if not contents.faces:
        return join_meshes([])
    faces = np.array(contents.faces)
    counts, face_materials, smoothing = faces[:, :3].T
    corner_faces = owners(counts)
    vertices = _table(contents.rows["v"], 6, "nan")
    positions, colours = vertices[:, :3], _vertex_colours(vertices, contents.polypaint)
    uvs, normals = _table(contents.rows["vt"], 2, "0"), _table(contents.rows["vn"], 3, "0")
    position_of, uv_of, normal_of = _corner_indexes(contents, faces[corner_faces, 3:]).T
    if position_of.min() < 0:
        raise ValueError("a face uses a vertex that does not exist")
    triangles = triangulate(positions[position_of], counts)
    # A corner with no such index has -1, which picks the row of zeros added here.
    uvs, normals = np.vstack([uvs, np.zeros(2)]), np.vstack([normals, np.zeros(3)])
    if (lacking := np.count_nonzero(normals, axis=1)[normal_of] == 0).any():
        computed, computed_of = _computed_normals(positions, position_of, triangles, corner_faces, smoothing)
        normal_of = np.where(lacking, len(normals) + computed_of, normal_of)
        normals = np.vstack([normals, computed])
    first_corners, vertex_of = _distinct(position_of, uv_of + 1, normal_of)

    library: dict[str, MtlMaterial] = {}
    for names in dict.fromkeys(contents.libraries):
        library = read_libraries(names, sources) | library
    triangle_materials = np.repeat(face_materials, counts - 2)
    ends = np.cumsum(np.bincount(triangle_materials, minlength=len(contents.material_names)))
    groups = np.split(vertex_of[triangles[np.argsort(triangle_materials, kind="stable")]], ends[:-1])
    meshes = []
    for name, group in zip(contents.material_names, groups, strict=True):
        if not len(group):
            continue
        if name and library and name not in library:
            sources.warn(f'the material "{name}" is in no material library, so it is white. Add it to the MTL file.')
        used, local = np.unique(group, return_inverse=True)
        corners = first_corners[used]
        entry = library.get(name, MtlMaterial())
        texture = sources.texture(entry.texture, entry.folder) if entry.texture else None
        # Exporters write an opacity of 0 for solid materials, and Maya a black colour for textured ones.
        opacity = entry.opacity or 1.0
        colour = (1.0, 1.0, 1.0) if entry.texture and not any(entry.colour) else entry.colour
        glows = entry.glows and entry.glow_map in ("", entry.texture)
        surface = Surface(
            make_material(name, texture, blend=opacity < 1, emissive=glows),
            positions[position_of[corners]],
            local,
            normals[normal_of[corners]],
            flipped_uvs(transformed_uvs(uvs[uv_of[corners]], entry.uv_offset, entry.uv_scale)),
            colours[position_of[corners]] * (*colour, opacity),
        )
        meshes.append(surface.mesh())
    return join_meshes(meshes)


def _check_size(data: bytes) -> None:
    """Refuses too many triangles without reading line by line. `_scan` catches oddly written faces."""
    if len(data) < 2 * MOST_TRIANGLES:
        return
    triangles = 0
    runs = (match[0] for match in _FACE_LINES.finditer(data))
    while faces := b"".join(islice(runs, 50)):
        if b"#" in faces or b"\\" in faces:
            faces = _NOT_CORNERS.sub(b"", faces)
        letters = np.frombuffer(faces, np.uint8)
        blank = letters <= ord(" ")
        # A face has three words more than triangles, its keyword included.
        triangles += int(np.count_nonzero(blank[:-1] > blank[1:]) - 3 * np.count_nonzero(letters == ord("\n")))
        check_triangle_count(triangles)


def _scan(text: str) -> _Contents:
    contents = _Contents()
    rows, names = contents.rows, contents.material_names
    positions, uvs, normals = rows.values()
    groups = {"off": 0, "0": 0}
    material = group = triangles = 0
    for keyword, rest in statements(text):
        if keyword in rows:
            rows[keyword].append(number_text(rest))
        elif keyword == "f":
            corners = rest.partition("#")[0].split()
            if len(corners) >= 3:
                triangles += len(corners) - 2
                check_triangle_count(triangles)
                contents.corners.append("\n".join(corners))
                contents.faces.append((len(corners), material, group, len(positions), len(uvs), len(normals)))
        elif keyword == "usemtl":
            material = names.setdefault(rest, len(names))
        elif keyword == "s":
            group = groups.setdefault(rest, len(groups))
        elif keyword == "mtllib":
            contents.libraries.append(rest)
        elif keyword == "#MRGB":
            contents.polypaint.append(rest)
    return contents


def _table(rows: list[str], width: int, filler: str) -> Array:
    if not rows:
        return np.zeros((0, width))
    padding = f" {filler}" * width
    return _numbers((row + padding for row in rows), width, np.float64)


def _numbers(lines: Iterable[str], width: int, dtype: type, delimiter: str | None = None) -> Array:
    try:
        return np.loadtxt(lines, dtype, delimiter=delimiter, usecols=range(width), ndmin=2, comments=None)
    except ValueError as error:
        # numpy's row numbers are not the file's lines, and would mislead.
        failed = _FAILED_TEXT.match(str(error))
        raise ValueError(f"{failed[1] if failed else 'a word'} stands where a number should") from error


def _corner_indexes(contents: _Contents, rows_before: Array) -> Array:
    """Each corner's position, texture coordinate and normal, counted from 0, or -1 where it has none."""
    text = "\n".join([*contents.corners, ""]).replace("\n", "/0/0\n").replace("//", "/0/").replace("//", "/0/")
    written = _numbers(StringIO(text), 3, np.int64, "/")
    indexes = np.where(written < 0, rows_before + written, written - 1)
    sizes = [len(rows) for rows in contents.rows.values()]
    return np.where((indexes >= 0) & (indexes < sizes), indexes, -1)


def _vertex_colours(vertices: Array, polypaint: list[str]) -> Array:
    colours = np.ones((len(vertices), 4))
    coloured = ~np.isnan(vertices[:, 5])
    colours[coloured, :3] = vertices[coloured, 3:]
    # Some scanners write bytes.
    if colours.max(initial=0) > 2:
        colours[coloured, :3] /= 255
    # ZBrush keeps a mask byte and a colour for each vertex in comments.
    painted = np.frombuffer(bytes.fromhex("".join(polypaint)), np.uint8).reshape(-1, 4)[: len(colours)]
    colours[: len(painted), :3] = painted[:, 1:] / 255
    return colours


def _computed_normals(
    positions: Array, position_of: Array, triangles: Array, corner_faces: Array, smoothing: Array
) -> tuple[Array, Array]:
    """Normals, and which one each corner takes. Faces share them only within a smoothing group."""
    groups = np.where(smoothing > 0, smoothing + len(smoothing), np.arange(len(smoothing)))
    firsts, normal_of = _distinct(position_of * (smoothing > 0)[corner_faces], groups[corner_faces])
    face_normals = np.zeros((len(smoothing), 3))
    np.add.at(face_normals, corner_faces[triangles[:, 0]], triangle_normals(positions, position_of[triangles]))
    normals = np.zeros((len(firsts), 3))
    np.add.at(normals, normal_of, face_normals[corner_faces])
    return normals, normal_of


def _distinct(first_column: Array, *other_columns: Array) -> tuple[Array, Array]:
    """Where each distinct row of these non-negative columns first occurs, and which of them each row is."""
    numbers = first_column
    for column in other_columns:
        _, firsts, numbers = np.unique(numbers * (column.max() + 1) + column, return_index=True, return_inverse=True)
    return firsts, numbers
