"""Model files to import, and a reader of encoding A that is written from the format alone."""

import colorsys
import struct
from types import SimpleNamespace

import numpy as np

CUBE_FACES = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4)]


def box_obj(path, low=(0, 0, 0), high=(1, 1, 1), colour="1 0 0"):
    corners = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    lines = [f"v {x} {y} {z} {colour}" for x, y, z in corners] + ["f {} {} {} {}".format(*f) for f in CUBE_FACES]
    path.write_text("\n".join(lines))
    return path


def torus_obj(path, around, across):
    """Of 2 x around x across triangles, 4 units wide and 1 high. Its east half is red and its west half blue."""
    a, b = np.meshgrid(np.arange(around) * 2 * np.pi / around, np.arange(across) * 2 * np.pi / across, indexing="ij")
    x, y, z = (
        each.ravel() for each in ((1.5 + np.cos(b) / 2) * np.cos(a), np.sin(b) / 2, (1.5 + np.cos(b) / 2) * np.sin(a))
    )
    first = np.arange(around * across).reshape(around, across) + 1
    quads = np.stack([first, np.roll(first, -1, 1), np.roll(first, (-1, -1), (0, 1)), np.roll(first, -1, 0)], -1)
    with path.open("w") as file:
        np.savetxt(file, np.column_stack([x, y, z, x > 0, 0 * x, x <= 0]), "v %.6f %.6f %.6f %d %d %d")
        np.savetxt(file, quads.reshape(-1, 4), "f %d %d %d %d")
    return path


def read_model(data):
    vertices, faces, mappings, has_info, priority, has_alpha, *labels = struct.unpack(">2H6B", data[-18:-8])
    assert (mappings, priority, labels) == (0, 0, [0, 0])
    *step_sizes, index_size = struct.unpack(">4H", data[-8:])
    sizes = [vertices, faces, faces * has_info, faces * has_alpha, index_size, 2 * faces, *step_sizes]
    assert sum(sizes) + 18 == len(data)
    ends = np.cumsum(sizes).tolist()
    masks, codes, info, alphas, indexes, colours, *steps = (data[e - s : e] for s, e in zip(sizes, ends, strict=True))
    axes, indexes = [_smarts(each) for each in steps], _smarts(indexes)
    points = np.cumsum([[next(axes[axis]) if mask >> axis & 1 else 0 for axis in range(3)] for mask in masks], 0)
    triangles, (a, b, c) = [], (0, 0, 0)
    for code in codes:
        if code == 1:
            a = c + next(indexes)
            b = last = a + next(indexes)
        else:
            (a, b), last = {2: (a, c), 3: (c, b), 4: (b, a)}[code], c
        triangles.append((a, b, c := last + next(indexes)))
    return SimpleNamespace(
        points=points,
        corners=points[np.array(triangles)].astype(float),
        flat=list(info or bytes(faces)),
        alphas=list(alphas or bytes(faces)),
        rgb=np.array([rgb_of(colour) for colour in struct.unpack(f">{faces}H", colours)]),
    )


def rgb_of(colour):
    channels = colorsys.hls_to_rgb(((colour >> 10) + 0.5) / 64, (colour & 127) / 128, ((colour >> 7 & 7) + 0.5) / 8)
    return [int(256 * (int(256 * channel) / 256) ** 0.8) for channel in channels]


def volume(model):
    """In cubic tiles; negative if it is inside out."""
    return np.linalg.det(model.corners).sum() / 6 / 128**3


def _smarts(data):
    stream = iter(data)
    for byte in stream:
        yield byte - 64 if byte < 128 else (byte << 8 | next(stream)) - 0xC000
