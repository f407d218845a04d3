"""Reads a Tilewright block map with the standard library alone: python load_map.py MAP"""

import json
import sys
from pathlib import Path


def layer(file, name):
    """{(x, y, z): value}. A row is x and y, then z, length and value for each run along z."""
    cells = {}
    for x, y, *runs in file.get("cells", {}).get(name, []):
        for start, length, value in zip(runs[::3], runs[1::3], runs[2::3], strict=True):
            cells.update(((x, y, z), value) for z in range(start, start + length))
    return cells


def load_map(path):
    """Gives the pieces and the markers. Turn a piece clockwise from above, then move its centre to `position`."""
    file = json.loads(Path(path).read_text(encoding="utf-8-sig"))
    if (file.get("format"), file.get("version")) != ("tilewright-map", 1):
        raise ValueError(f"{path} is not a Tilewright map of version 1.")
    if file.get("links"):
        raise ValueError(f"{path} links prefabs. Flatten it: tilewright export {path} -o flat.map.json")
    tiles = {tile["number"]: tile for tile in file.get("tiles", [])}
    rotations, tints, flags, offsets = (layer(file, name) for name in ("rotations", "tints", "flags", "offsets"))
    pieces = []
    for cell, number in layer(file, "tiles").items():
        if number and not offsets.get(cell):  # a large tile is drawn once, from its root
            piece = {"tile": tiles[number]["name"], "position": [axis + 0.5 for axis in cell]}
            piece |= {"rotation": rotations.get(cell, 0), "tint": tints.get(cell, 0xFFFFFFFF)}
            pieces.append(piece | {"flags": flags.get(cell, int(tiles[number].get("collidable", True)))})
    for entry in file.get("objects", []):
        position = [axis + 0.5 + by for axis, by in zip(entry["at"], entry.get("offset") or (0, 0, 0), strict=True)]
        piece = {"tile": entry["tile"], "position": position, "rotation": entry.get("rotation", 0)}
        pieces.append(piece | {"tint": int((entry.get("tint") or "#ffffffff")[1:], 16)})
    return {"size": file["size"], "pieces": pieces, "markers": file.get("markers", [])}


if __name__ == "__main__":
    print(json.dumps(load_map(sys.argv[1])))
