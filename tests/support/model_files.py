"""Small model files written from the formats' specifications."""

import base64
import json
import struct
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
