"""Small model files of every format, written from the formats' specifications."""

import base64
import json
import struct
import zlib
from io import BytesIO

import numpy as np
from PIL import Image

TRIANGLE = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
# Red and green above blue and half-clear white.
PIXELS = np.array([[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [255, 255, 255, 128]]], np.uint8)
QUAD_OBJ = "mtllib quad.mtl\nv 0 0 0\nv 2 0 0\nv 2 1.5 0\nv 0 1.5 0\nvt 0 0\nvt 1 1\nusemtl wood\nf 1/1 2/1 3/2 4/2\n"
QUAD_MTL = "newmtl wood\nKd 1 0.2 0.4\nd 0.6\nmap_Kd wood.png\n"


def png(pixels=PIXELS):
    file = BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def corners(mesh):
    return mesh.positions[mesh.triangles]


def bounds(mesh):
    return np.array([mesh.positions.min(axis=0), mesh.positions.max(axis=0)])


def facings(mesh):
    """Each triangle's normal by its winding, as long as its area."""
    a, b, c = corners(mesh).astype(float).transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


def area(mesh):
    return np.linalg.norm(facings(mesh), axis=1).sum()


def volume(mesh):
    """Positive if a closed mesh faces outward."""
    return (facings(mesh) * corners(mesh)[:, 0]).sum() / 3


class Gltf:
    """One triangle on one node, for a test to change."""

    def __init__(self, positions=TRIANGLE):
        self.binary = b""
        self.tree = {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "accessors": [], "bufferViews": []}
        self.primitive = {"attributes": {"POSITION": self.accessor(positions)}}
        self.tree["meshes"] = [{"primitives": [self.primitive]}]

    def view(self, data):
        self.tree["bufferViews"].append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.binary += data + bytes(-len(data) % 4)
        return len(self.tree["bufferViews"]) - 1

    def accessor(self, rows, dtype="<f4", **more):
        rows = np.array(rows, dtype).reshape(len(rows), -1)
        kind = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[rows.shape[1]]
        component = {"u1": 5121, "<u2": 5123, "<f4": 5126}[dtype]
        view = self.view(rows.tobytes())
        self.tree["accessors"].append(
            {"bufferView": view, "componentType": component, "count": len(rows), "type": kind, **more}
        )
        return len(self.tree["accessors"]) - 1

    def attribute(self, name, rows, dtype="<f4", **more):
        self.primitive["attributes"][name] = self.accessor(rows, dtype, **more)

    def material(self, image=None, use=None, colour=(1, 1, 1, 1), **more):
        base = {"baseColorFactor": colour}
        if image:
            self.tree |= {"images": [image], "textures": [{"source": 0}]}
            base["baseColorTexture"] = {"index": 0, **(use or {})}
        self.tree["materials"], self.primitive["material"] = [{"pbrMetallicRoughness": base, **more}], 0

    def animate(self, node, path, times, values, interpolation="LINEAR"):
        sampler = {"input": self.accessor(times), "output": self.accessor(values), "interpolation": interpolation}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.tree["animations"] = [{"name": "move", "samplers": [sampler], "channels": [channel]}]

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
        return json.dumps(self.tree | {"buffers": [{"uri": uri, "byteLength": len(self.binary)}]}, indent=1).encode()

    def glb(self):
        text = json.dumps(self.tree | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(self.binary)) + chunks + self.binary


def skinned_gltf():
    """An elbow at (0, 1, 0) turns a quarter about Z in a second. The vertices follow it not at all, half and wholly."""
    file = Gltf([[1, 0, 0], [1, 1, 0], [0, 3, 0]])
    file.attribute("JOINTS_0", [[0, 1, 0, 0]] * 3, "u1")
    file.attribute("WEIGHTS_0", [[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0, 1, 0, 0]])
    binds = np.tile(np.eye(4), (2, 1, 1))
    binds[1, 3, 1] = -1
    file.tree["skins"] = [{"joints": [1, 2], "inverseBindMatrices": file.accessor(binds)}]
    file.tree["nodes"] = [
        {"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
        {"children": [2]},
        {"translation": [0, 1, 0]},
    ]
    file.animate(2, "rotation", [0, 1], [[0, 0, 0, 1], [0, 0, 0.5**0.5, 0.5**0.5]])
    return file


def g3d_tree(attributes=("POSITION",), vertices=TRIANGLE):
    part = {"id": "part", "type": "TRIANGLES", "indices": [0, 1, 2]}
    return {
        "version": [0, 1],
        "meshes": [
            {"attributes": list(attributes), "vertices": np.ravel(vertices).astype(float).tolist(), "parts": [part]}
        ],
        "materials": [{"id": "paint"}],
        "nodes": [{"id": "root", "parts": [{"meshpartid": "part", "materialid": "paint"}]}],
    }


def skinned_g3d_tree():
    """The same arm as `skinned_gltf`, with its bones listed in the other order."""
    vertices = [[1, 0, 0, 1, 1, 0, 0], [1, 1, 0, 1, 0.5, 0, 0.5], [0, 3, 0, 0, 1, 0, 0]]
    tree = g3d_tree(("POSITION", "BLENDWEIGHT0", "BLENDWEIGHT1"), vertices)
    tree["nodes"][0]["parts"][0]["bones"] = [{"node": "elbow", "translation": [0, 1, 0, 0]}, {"node": "arm"}]
    tree["nodes"].append({"id": "arm", "children": [{"id": "elbow", "translation": [0, 1, 0]}]})
    keys = [{"keytime": 0, "rotation": [0, 0, 0, 1]}, {"keytime": 1000, "rotation": [0.0, 0.0, 0.5**0.5, 0.5**0.5]}]
    tree["animations"] = [{"id": "move", "bones": [{"boneId": "elbow", "keyframes": keys}]}]
    return tree


def g3db(value):
    match value:
        case dict():
            return b"{" + b"".join(g3db(key) + g3db(item) for key, item in value.items()) + b"}"
        case [float(), *_]:
            return b"Ad" + struct.pack(f">I{len(value)}f", len(value), *value)
        case [int(), *_]:
            return b"ai" + struct.pack(f">B{len(value)}h", len(value), *value)
        case list():
            return b"[" + b"".join(map(g3db, value)) + b"]"
        case str():
            return b"s" + bytes([len(value.encode())]) + value.encode()
        case bytes():
            return value
    return b"d" + struct.pack(">f", value)


def vox_chunk(name, *fields):
    def packed(field):
        match field:
            case dict():
                return packed(len(field)) + b"".join(packed(key) + packed(text) for key, text in field.items())
            case str():
                return packed(len(field)) + field.encode()
            case int():
                return struct.pack("<i", field)
        return field

    content = b"".join(map(packed, fields))
    return name.encode() + struct.pack("<ii", len(content), 0) + content


def vox(size, voxels, *chunks):
    model = vox_chunk("SIZE", *size) + vox_chunk("XYZI", len(voxels), np.array(voxels, np.uint8).tobytes())
    children = model + b"".join(chunks)
    return b"VOX " + struct.pack("<i4sii", 150, b"MAIN", 0, len(children)) + children


def vox_scene(*frames, hidden=None):
    """Model 0 placed once for each frame, each on a layer of its own."""
    nodes = [2 + 2 * number for number in range(len(frames))]
    chunks = [vox_chunk("nTRN", 0, {}, 1, -1, -1, 1, {}), vox_chunk("nGRP", 1, {}, len(nodes), *nodes)]
    for layer, (node, frame) in enumerate(zip(nodes, frames, strict=True)):
        chunks.append(vox_chunk("nTRN", node, {"_hidden": str(int(layer == hidden))}, node + 1, -1, layer, 1, frame))
        chunks.append(vox_chunk("nSHP", node + 1, {}, 1, 0, {}))
    return b"".join(chunks)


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
