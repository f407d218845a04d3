"""Cuts a model file of any of the four encodings into one common set of sections.

The last two bytes tell the encodings apart. A and C pack textures into a face info byte, while B and D give them
sections of their own. C and D add bone weights and depth biases.
"""

from struct import Struct
from typing import NamedTuple

from tilewright.engine.errors import TilewrightError

FOOTER_A = Struct(">2H6B4H")
FOOTER_B = Struct(">2H7B5H2x")
_FOOTER_C = Struct(">2H6Bx5H2x")
_FOOTER_D = Struct(">2H7Bx6H2x")
MARKER_B = b"\xff\xff"
_MARKER_C = b"\xff\xfe"
_MARKER_D = b"\xff\xfd"
NEWER_MARKERS = _MARKER_C, _MARKER_D
_FOOTERS = {MARKER_B: FOOTER_B, _MARKER_C: _FOOTER_C, _MARKER_D: _FOOTER_D}

INFO_FLAT = 1
INFO_TEXTURED = 2
INFO_MAPPING_SHIFT = 2
TEXTURED_COLOUR = 127  # of a face whose colour field holds its texture id

MAX_TEXTURE = 32767  # the client keeps ids in signed 16 bits
PRIORITY_PER_FACE = 255
MAPPING_SIZE = 6
_CUBE_MAPPING = 2
_UNUSABLE_MAPPING = b"\xff" * MAPPING_SIZE  # no model has a vertex 65535


class FaceCode:
    """How a face follows from the one before it, (a, b, c). Plain integers, as numpy widens arrays to meet an enum."""

    NEW = 1  # (new, new, new)
    KEEP_A = 2  # (a, c, new)
    KEEP_B = 3  # (c, b, new)
    SWAP = 4  # (b, a, new)


class Sections(NamedTuple):
    """A section that the file lacks is filled with its default, so that those of many models line up when joined."""

    vertex_count: int
    face_count: int
    has_alpha: bool
    has_vertex_labels: bool
    has_face_labels: bool
    vertex_masks: bytes
    x_steps: bytes
    y_steps: bytes
    z_steps: bytes
    vertex_labels: bytes
    bone_weights: bytes
    face_codes: bytes
    index_steps: bytes
    colours: bytes
    face_info: bytes
    render_types: bytes
    textures: bytes
    selectors: bytes
    mappings: bytes
    alphas: bytes
    priorities: bytes
    face_labels: bytes
    depth_biases: bytes


def damaged(cause: str) -> TilewrightError:
    return TilewrightError(f"The model is damaged: {cause}. Replace it with an intact copy.")


def split_model(file: bytes) -> Sections:
    """Raises `TilewrightError` if the sections do not fit the file or the layout is not OSRS's."""
    return _split(_Body(file))


def spare_bytes(file: bytes) -> int:
    """Those between the sections and the footer, in the one encoding that has no marker to be known by."""
    _split(body := _Body(file))
    return 0 if file[-2:] in _FOOTERS else body.end - body.offset


def with_bias_flag(file: bytes) -> bytes:
    """From revision 232 the client reads that byte of C and D whether or not it is there."""
    _split(body := _Body(file))
    return file[: body.end] + bytes(body.lacking_flags) + file[body.end :]


def _split(body: "_Body") -> Sections:
    split = _split_b_or_d if body.file[-2:] in (MARKER_B, _MARKER_D) else _split_a_or_c
    return split(body, extended=body.file.endswith(NEWER_MARKERS))


class _Body:
    """A cursor over the bytes before the footer."""

    __slots__ = ("end", "file", "footer", "lacking_flags", "offset")

    def __init__(self, file: bytes) -> None:
        footer = _FOOTERS.get(file[-2:], FOOTER_A)
        self.file = file
        self.offset = self.lacking_flags = 0
        self.end = len(file) - footer.size
        if self.end < 0:
            raise damaged(f"it has {len(file)} bytes, and its footer alone takes {footer.size}")
        self.footer: tuple[int, ...] = footer.unpack_from(file, self.end)

    def take(self, size: int) -> bytes:
        start = self.offset
        self.offset = stop = start + size
        if stop > self.end:
            raise damaged(f"a section runs to byte {stop}, past the footer at byte {self.end}")
        return self.file[start:stop]

    def optional(self, flag: int, size: int) -> bytes:
        return self.take(size) if flag == 1 else bytes(size)

    def priorities(self, priority: int, face_count: int) -> bytes:
        return self.take(face_count) if priority == PRIORITY_PER_FACE else priority.to_bytes() * face_count

    def bone_weights(self, label_bytes: int, size_with_labels: list[int]) -> bytes:
        """They fill the section that the vertex labels began."""
        start = self.offset
        self.offset += size_with_labels[0] - label_bytes if size_with_labels else 0
        return self.file[start : self.offset]

    def trailing_flag(self) -> int:
        """Files older than a trailing block simply end before its flag."""
        self.lacking_flags += self.offset >= self.end
        return self.take(1)[0] if self.offset < self.end else 0


def _split_a_or_c(body: _Body, *, extended: bool) -> Sections:
    vertices, faces, mappings, has_info, priority, has_alpha, has_face_labels, has_vertex_labels = body.footer[:8]
    x_size, y_size, z_size, index_size, *label_size = body.footer[8:]
    # The arguments are evaluated in the order written, which is the order in the file.
    return Sections(
        vertex_masks=body.take(vertices),
        face_codes=body.take(faces),
        priorities=body.priorities(priority, faces),
        face_labels=body.optional(has_face_labels, faces),
        face_info=body.optional(has_info, faces),
        vertex_labels=body.optional(has_vertex_labels, vertices),
        bone_weights=body.bone_weights(vertices * (has_vertex_labels == 1), label_size),
        alphas=body.optional(has_alpha, faces),
        index_steps=body.take(index_size),
        colours=body.take(2 * faces),
        mappings=body.take(MAPPING_SIZE * mappings),
        x_steps=body.take(x_size),
        y_steps=body.take(y_size),
        z_steps=body.take(z_size),
        depth_biases=body.optional(extended and body.trailing_flag(), faces),
        render_types=bytes(faces),
        textures=bytes(2 * faces),
        selectors=b"",
        vertex_count=vertices,
        face_count=faces,
        has_alpha=has_alpha == 1,
        has_vertex_labels=has_vertex_labels == 1,
        has_face_labels=has_face_labels == 1,
    )


def _split_b_or_d(body: _Body, *, extended: bool) -> Sections:
    vertices, faces, mappings, has_render_types, priority, has_alpha, has_face_labels = body.footer[:7]
    has_textures, has_vertex_labels, x_size, y_size, z_size, index_size, selector_size, *label_size = body.footer[7:]
    if has_render_types > 1:
        raise TilewrightError(
            f"The model has a layout from later RuneScape (its render type flag is {has_render_types}). "
            "Convert it to an Old School encoding first."
        )
    mapping_types = body.take(mappings)
    # The arguments are evaluated in the order written, which is the order in the file.
    return Sections(
        vertex_masks=body.take(vertices),
        render_types=body.optional(has_render_types, faces),
        face_codes=body.take(faces),
        priorities=body.priorities(priority, faces),
        face_labels=body.optional(has_face_labels, faces),
        vertex_labels=body.optional(has_vertex_labels, vertices),
        bone_weights=body.bone_weights(vertices * (has_vertex_labels == 1), label_size),
        alphas=body.optional(has_alpha, faces),
        index_steps=body.take(index_size),
        textures=body.optional(has_textures, 2 * faces),
        selectors=body.take(selector_size),
        colours=body.take(2 * faces),
        x_steps=body.take(x_size),
        y_steps=body.take(y_size),
        z_steps=body.take(z_size),
        mappings=_take_typed_mappings(body, mapping_types),
        depth_biases=body.optional(extended and _skip_to_bias_flag(body, mapping_types), faces),
        face_info=bytes(faces),
        vertex_count=vertices,
        face_count=faces,
        has_alpha=has_alpha == 1,
        has_vertex_labels=has_vertex_labels == 1,
        has_face_labels=has_face_labels == 1,
    )


def _take_typed_mappings(body: _Body, mapping_types: bytes) -> bytes:
    """Only type 0 has a stored triple, but selectors count every type, so the others get a stand-in."""
    return b"".join([_UNUSABLE_MAPPING if kind else body.take(MAPPING_SIZE) for kind in mapping_types])


def _skip_to_bias_flag(body: _Body, mapping_types: bytes) -> int:
    """Passes the data of mapping types 1 to 3 and an optional block of ten bytes, none of which the client uses."""
    if mapping_types:
        body.offset += 17 * sum(1 <= kind <= 3 for kind in mapping_types) + 2 * mapping_types.count(_CUBE_MAPPING)
    if body.trailing_flag():
        body.offset += 10
    return body.trailing_flag()
