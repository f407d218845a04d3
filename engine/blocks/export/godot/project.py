"""The files of the project. Those in `tilewright/` are written every time, and the others only at first."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.export import contents
from tilewright.engine.blocks.export.godot import items as item_file
from tilewright.engine.blocks.export.godot.items import Items, Look
from tilewright.engine.blocks.export.godot.resources import Resources
from tilewright.engine.blocks.export.godot.starter import PROJECT, starter_files
from tilewright.engine.blocks.export.godot.text import Document, numbers, transform
from tilewright.engine.blocks.export.lamps import lamp_nodes, lamps_among
from tilewright.engine.blocks.grid import WHITE
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.usage import kit_cell_size
from tilewright.engine.errors import TilewrightError
from tilewright.engine.scenes.description import LAMP_COLOUR, Node, Progress, Request
from tilewright.engine.world.checks.starts import start_of
from tilewright.engine.world.markers.marker import SPAWN
from tilewright.engine.world.storage.chunks import join_rows

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

OURS = "tilewright"
MOST_CELLS = 1 << 23
ORIENTATIONS = np.array([0, 22, 10, 16])  # by turns


def write_project(world: "BlockWorld", request: Request, draft: Path, target: Path, job: Progress) -> dict[str, int]:
    """Writes into `draft` what belongs in `target`, which may lie in a project that exists."""
    target = target.resolve()
    root = next((folder for folder in (target, *target.parents) if (folder / PROJECT).is_file()), None)
    address = "res://" + (target / OURS).relative_to(root or target).as_posix()
    resources = Resources(draft / OURS, address, metres := request.metres or kit_cell_size(world) or 1)
    items, things = Items(target / OURS / item_file.FILE), _things(world, request, job)
    tiles, objects = things[~things["object"]], things[things["object"]]
    cells, markers = _cells(tiles, world.pieces, items), contents.marker_nodes(world, request, metres)
    lamps = lamp_nodes(world, lamps_among(world, things), metres, job, for_godot=True)

    scene = Document()
    start, turns = _start(world, things, markers, metres)
    scene.node("Map", "Node3D", None, {"metadata/start": numbers("Vector3", start), "metadata/facing": -90 * turns})
    library = scene.external(
        "MeshLibrary", resources.write("tiles.tres", _library(world.pieces, items, resources, job))
    )
    with job.aside():
        grid = {"cell_size": numbers("Vector3", [metres] * 3), "data": {"cells": numbers("PackedInt32Array", cells)}}
    scene.node("Tiles", "GridMap", ".", {"mesh_library": library, **grid})
    _add_objects(scene, objects, world.pieces, resources, job)
    _add_lamps(scene, lamps)
    _add_markers(scene, markers)
    map_address = resources.write("map.tscn", scene.as_scene())
    resources.write(item_file.FILE, items.encoded())
    if root is None:
        for name, text in starter_files(world, map_address, metres).items():
            if not (target / name).exists():
                (draft / name).write_bytes(text.encode())
    for warning in world.warnings:
        job.warn(warning)
    return {"cells": len(tiles), "items": len(items.ids), "objects": len(objects), "lights": len(lamps)}


def _things(world: "BlockWorld", request: Request, job: Progress) -> Array:
    found, count = [np.empty(0, contents.THING)], 0
    with contents.part_of(world, request) as part:
        for done, key in enumerate(keys := part.chunk_keys()):
            job.progress(done / len(keys), "Reading cells")
            found.append(contents.things_in(part, key))
            if (count := count + len(found[-1])) > MOST_CELLS:
                raise TilewrightError(f"A GridMap is written with at most {MOST_CELLS:,} cells. Export a selection.")
    if not count:
        raise TilewrightError("There is nothing in that part of the map. Choose something else to export.")
    return join_rows(found)


def _cells(tiles: Array, pieces: Pieces, items: Items) -> Array:
    codes = (tiles["number"].astype(np.int64) << 32 | tiles["tint"]) << 1 | tiles["solid"]
    codes, place = np.unique(codes, return_inverse=True)
    ids = []
    for code in codes.tolist():
        number, tint, solid = code >> 33, code >> 1 & WHITE, bool(code & 1)
        usual = not number or solid == pieces[number].collidable
        ids.append(items.id_of(Look(number, tint if number else WHITE, None if usual else solid)))
    x, y, z = tiles["cell"].T
    return np.stack([x | y << 16, z, np.array(ids, int)[place] | ORIENTATIONS[tiles["turns"]] << 16], 1)


def _library(pieces: Pieces, items: Items, resources: Resources, job: Progress) -> str:
    file, properties = Document(), dict[str, Any]()
    for done, (look, id_) in enumerate(sorted(items.ids.items(), key=lambda pair: pair[1])):
        job.progress(done / len(items.ids), "Writing meshes")
        if look.tile >= len(pieces):
            continue
        piece = pieces[look.tile] if look.tile else None
        words = [piece.name if piece else "Solid", *[f"#{look.tint:08x}"] * (look.tint != WHITE)]
        properties[f"item/{id_}/name"] = " ".join(words + {None: [], True: ["solid"], False: ["passable"]}[look.solid])
        if piece and (mesh := resources.mesh(file, look.tile, piece, look.tint)):
            properties |= {f"item/{id_}/mesh": mesh, f"item/{id_}/mesh_transform": transform()}
        solid = (piece is None or piece.collidable) if look.solid is None else look.solid
        collider = solid and resources.collider(file, piece)
        properties[f"item/{id_}/shapes"] = [collider, transform()] if collider else []
    return file.as_resource("MeshLibrary", properties)


def _add_objects(scene: Document, objects: Array, pieces: Pieces, resources: Resources, job: Progress) -> None:
    parent, positions = scene.node("Objects", "Node3D", "."), contents.centres_of(objects) * resources.metres
    collider_of = cache(lambda number: resources.collider(scene, pieces[number]))
    columns = (objects[name].tolist() for name in ("number", "cell", "turns", "tint", "solid"))
    for done, (number, cell, turns, tint, solid) in enumerate(zip(*columns, strict=True)):
        job.progress(done / len(objects), "Writing objects")
        piece = pieces[number]
        mesh = resources.mesh(scene, number, piece, tint)
        properties = {"transform": transform(positions[done], turns), "mesh": mesh, "metadata/tile": piece.name}
        node = scene.node(contents.name_at(piece.name, cell), "MeshInstance3D", parent, properties)
        if solid and (collider := collider_of(number)):
            scene.node("Shape", "CollisionShape3D", scene.node("Body", "StaticBody3D", node), {"shape": collider})


def _add_lamps(scene: Document, lamps: list[Node]) -> None:
    parent, colour = scene.node("Lamps", "Node3D", "."), numbers("Color", (*LAMP_COLOUR, 1))
    for lamp in lamps:
        properties = {"transform": transform(lamp.position), "light_color": colour, "light_energy": lamp.energy}
        scene.node(lamp.name, "OmniLight3D", parent, properties | {"omni_range": float(lamp.light)})


def _add_markers(scene: Document, markers: list[Node]) -> None:
    parent = scene.node("Markers", "Node3D", ".")
    for marker in markers:
        assert marker.extras
        extras = {"name": marker.name, **marker.extras}
        properties = {"transform": transform(marker.position, marker.turns)}
        properties |= {f"metadata/{key}": value for key, value in extras.items()}
        spawn = extras["marker"] == SPAWN
        node = scene.node(marker.name, "Marker3D" if spawn else "Area3D", parent, properties)
        if not spawn:
            box = scene.internal("BoxShape3D", size=numbers("Vector3", extras["size"]))
            place = transform((0, extras["size"][1] / 2, 0), -marker.turns)
            scene.node("Shape", "CollisionShape3D", node, {"transform": place, "shape": box})


def _start(world: "BlockWorld", things: Array, markers: list[Node], metres: float) -> tuple[Array, float]:
    """A place and its turns: those of the spawn where a walk starts, or else the top of what is nearest the middle."""
    exported = {node.name: node for node in markers}
    if spawn := start_of(marker for marker in world.markers if marker.name in exported):
        return np.add(exported[spawn.name].position, (0, metres / 4, 0)), spawn.rotation
    cells = things["cell"][things["solid"] | ~things["solid"].any()]
    distances = np.abs(cells - (cells.min(0) + cells.max(0)) // 2)[:, ::2].sum(1)
    x, _, z = cells[distances.argmin()]
    return np.add((x, cells[(cells[:, 0] == x) & (cells[:, 2] == z), 1].max(), z), (0.5, 1.25, 0.5)) * metres, 0
