"""Readers of what is exported, written from the formats' specifications, and the Khronos validator."""

import json
import os
import re
import shutil
import struct
import subprocess
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pytest

from tilewright.engine.exchange.running import run_export

CHECKOUT = Path(__file__).resolve().parents[2]
_KINDS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


def export(world, format, path, part=None, **options):
    run_export(world, format, path, world.bounds if part is None else part, options)
    return path


class Gltf:
    def __init__(self, path):
        data = path.read_bytes()
        if data[:4] == b"glTF":
            (length,) = struct.unpack_from("<I", data, 12)
            self.json, self.buffer = json.loads(data[20 : 20 + length]), data[28 + length :]
        else:
            self.json = json.loads(data)
            self.buffer = (path.parent / unquote(self.json["buffers"][0]["uri"])).read_bytes()
        self.nodes = {node["name"]: node for node in self.json["nodes"]}

    def array(self, number):
        accessor = self.json["accessors"][number]
        start = self.json["bufferViews"][accessor["bufferView"]]["byteOffset"] + accessor.get("byteOffset", 0)
        count, width = accessor["count"], _WIDTHS[accessor["type"]]
        rows = np.frombuffer(self.buffer, _KINDS[accessor["componentType"]], count * width, start).reshape(count, width)
        return rows / np.iinfo(rows.dtype).max if accessor.get("normalized") else rows

    def primitives(self, node):
        return self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else []

    def corners(self, attribute="POSITION", chosen=lambda name: not name.endswith("-colonly")):
        """(triangles, 3, width) of the nodes whose names are chosen, in place. NaN where it is lacking."""
        found = []
        for node in self.json["nodes"]:
            for primitive in self.primitives(node) if chosen(node["name"]) else ():
                indices = self.array(primitive["indices"]).reshape(-1, 3)
                if attribute not in primitive["attributes"]:
                    found.append(np.full((len(indices), 3, 2), np.nan))
                    continue
                rows = self.array(primitive["attributes"][attribute]).astype(float)
                if attribute in ("POSITION", "NORMAL") and "rotation" in node:
                    *axis, w = node["rotation"]
                    rows = rows + 2 * np.cross(axis, np.cross(axis, rows) + w * rows)
                found.append((rows + node["translation"] if attribute == "POSITION" else rows)[indices])
        return np.concatenate(found)

    def colours(self, **choice):
        """sRGB and alpha, from 0 to 255."""
        colours = self.corners("COLOR_0", **choice)
        linear = colours[..., :3]
        colours[..., :3] = np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
        return colours * 255


def validator_findings(*paths):
    """Errors and warnings of the Khronos validator. `npm install --prefix build/node gltf-validator` installs it."""
    modules = Path(os.environ.get("NODE_PATH") or CHECKOUT / "build" / "node" / "node_modules")
    if not shutil.which("node") or not (modules / "gltf-validator").exists():
        pytest.skip("needs node and the npm package gltf-validator in build/node")
    command = ["node", Path(__file__).with_name("validate_gltf.js"), *paths]
    done = subprocess.run(command, env=os.environ | {"NODE_PATH": str(modules)}, capture_output=True, check=True)
    reports = json.loads(done.stdout)
    assert len(reports) == len(paths)
    return [finding for report in reports for finding in report]


class GodotFile:
    """The sections of a .tscn or .tres. A call such as `Vector3(1, 2, 3)` is read as `("Vector3", 1, 2, 3)`."""

    _TOKEN = re.compile(r'\s*("(?:[^"\\]|\\.)*"|[\w/.+-]+|\S)', re.DOTALL)

    def __init__(self, path, project):
        self._project, self.sections = project, []
        self._tokens = self._TOKEN.findall(path.read_text(encoding="utf-8"))[::-1]
        while self._tokens:
            if (token := self._tokens.pop()) == "[":
                self.sections.append(section := {"tag": self._tokens.pop()})
                while (key := self._tokens.pop()) != "]":
                    section[f"@{key}"] = self._assigned()
            else:
                section[token] = self._assigned()
        self.resource = self.sections[-1]
        self.nodes = {}
        for node in (each for each in self.sections if each["tag"] == "node"):
            parent = node.get("@parent", ".")
            assert parent == "." or parent in self.nodes
            name = f"{parent}/{node['@name']}".removeprefix("./") if "@parent" in node else "."
            assert self.nodes.setdefault(name, node) is node and not set(node["@name"]) & set('.:@/"%')

    def follow(self, reference):
        """A sub-resource's section, another text file, or else a path."""
        tag = {"ExtResource": "ext_resource", "SubResource": "sub_resource"}[reference[0]]
        (section,) = (each for each in self.sections if each["tag"] == tag and each["@id"] == reference[1])
        if tag == "sub_resource":
            return section
        path = self._project / section["@path"][6:]
        assert section["@path"].startswith("res://") and path.is_file()
        return GodotFile(path, self._project) if path.suffix in (".tres", ".tscn") else path

    def _assigned(self):
        assert self._tokens.pop() == "="
        return self._value()

    def _value(self):
        token = self._tokens.pop()
        if token == "[":
            return self._until("]")
        if token == "{":
            items = self._until("}")
            return dict(zip(items[::2], items[1::2], strict=True))
        if self._tokens[-1:] == ["("]:
            self._tokens.pop()
            return token, *self._until(")")
        return json.loads(token)

    def _until(self, end):
        items = []
        while self._tokens[-1] != end:
            items.append(self._value())
            assert self._tokens[-1] == end or self._tokens.pop() in ",:"
        self._tokens.pop()
        return items


def grid_cells(scene):
    """{(x, y, z): (item, orientation)} of a map's GridMap."""
    kind, *numbers = scene.nodes["Tiles"]["data"]["cells"]
    assert kind == "PackedInt32Array"
    return {tuple(row[:3]): tuple(row[4:]) for row in np.array(numbers, "<i4").view("<u2").reshape(-1, 6).tolist()}
