"""A small FBX scene, written as text or binary."""

import base64
import struct
import zlib

import numpy as np


def fbx_records(z_up=False, centimetres=1.0, texture=None, embedded=None, name="paint", polygons=(0, 1, 2, -4)):
    """A 200 x 100 quad in the XY plane, moved 300 along Z. A record is a name, its values and its children."""

    def properties(*rows):
        return "Properties70", [], [("P", [key, kind, "", "", *values], []) for key, kind, *values in rows]

    def layer(kind, key, values, dtype=float, per="ByPolygonVertex", reference="Direct"):
        mapping = [("MappingInformationType", [per], []), ("ReferenceInformationType", [reference], [])]
        return f"LayerElement{kind}", [0], [*mapping, (key, [np.array(values, dtype)], [])]

    def used(kind):
        return "LayerElement", [], [("Type", [f"LayerElement{kind}"], []), ("TypedIndex", [0], [])]

    up, front, front_sign = (2, 1, -1) if z_up else (1, 2, 1)
    axes = {"UpAxis": up, "UpAxisSign": 1, "FrontAxis": front, "FrontAxisSign": front_sign, "CoordAxis": 0}
    settings = properties(
        *[(key, "int", value) for key, value in axes.items()], ("UnitScaleFactor", "double", centimetres)
    )
    geometry = [
        ("Vertices", [np.array([0, 0, 0, 200, 0, 0, 200, 100, 0, 0, 100, 0], float)], []),
        ("PolygonVertexIndex", [np.array(polygons, np.int32)], []),
        layer("UV", "UV", [0, 0, 1, 0, 1, 1, 0, 1]),
        layer("Color", "Colors", [1, 1, 1, 1] * 3 + [0, 1, 1, 1]),
        layer("Material", "Materials", [0], np.int32, "AllSame", "IndexToDirect"),
        ("Layer", [0], [used("UV"), used("Color"), used("Material")]),
    ]
    paint = properties(("DiffuseColor", "Color", 1.0, 0.2, 0.4), ("Opacity", "double", 0.6))
    objects = [
        ("Geometry", [1, "Geometry::quad", "Mesh"], geometry),
        ("Model", [2, "Model::quad", "Mesh"], [properties(("Lcl Translation", "Lcl Translation", 0.0, 0.0, 300.0))]),
        ("Material", [3, f"Material::{name}", ""], [("ShadingModel", ["lambert"], []), paint]),
    ]
    links = [["OO", 2, 0], ["OO", 1, 2], ["OO", 3, 2]]
    if texture:
        # An image in use comes after another's name, as it does in files with several.
        objects.append(("Texture", [4, "Texture::other", ""], [("RelativeFilename", ["other.png"], [])]))
        content = [("RelativeFilename", [texture], []), *([("Content", [embedded], [])] if embedded else [])]
        objects += [
            ("Video", [5, "Video::image", "Clip"], content),
            ("Texture", [6, "Texture::image", ""], content[:1]),
        ]
        links += [["OO", 5, 6], ["OP", 6, 3, "DiffuseColor"]]
    return [
        ("GlobalSettings", [], [settings]),
        ("Objects", [], objects),
        ("Connections", [], [("C", link, []) for link in links]),
    ]


def _versioned(records, version):
    return [("FBXHeaderExtension", [], [("FBXVersion", [version], [])]), *records]


def text_fbx(records, version=7400):
    def value(item):
        if isinstance(item, np.ndarray):
            return f"*{len(item)} {{\na: {','.join(map(str, item.tolist()))}\n}}"
        if isinstance(item, bytes):
            return f',\n"{base64.b64encode(item).decode()}"'
        return f'"{item}"' if isinstance(item, str) else str(item)

    def record(name, values, children):
        block = " {\n" + "".join(record(*child) for child in children) + "}" if children else ""
        return f"{name}: {', '.join(map(value, values))}{block}\n"

    return ("; FBX project file\n" + "".join(record(*each) for each in _versioned(records, version))).encode()


def binary_fbx(records, version=7400):
    header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")

    def value(item, wide):
        match item:
            case np.ndarray():
                packed = zlib.compress(item.tobytes(), 1)
                return struct.pack("<cIII", item.dtype.char.encode(), len(item), 1, len(packed)) + packed
            case str():
                text = "\0\1".join(reversed(item.split("::"))).encode()
                return b"S" + struct.pack("<I", len(text)) + text
            case bytes():
                return b"R" + struct.pack("<I", len(item)) + item
            case float():
                return b"D" + struct.pack("<d", item)
        return b"L" + struct.pack("<q", item) if wide else b"I" + struct.pack("<i", item)

    def listed(records, at, ids=False):
        data = b""
        for name, values, children in records:
            packed = b"".join(value(item, ids) for item in values)
            body = name.encode() + packed
            if children:
                body += listed(children, at + len(data) + header.size + len(body), name in ("Objects", "Connections"))
            data += header.pack(at + len(data) + header.size + len(body), len(values), len(packed), len(name)) + body
        return data + bytes(header.size)

    return b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version) + listed(_versioned(records, version), 27)
