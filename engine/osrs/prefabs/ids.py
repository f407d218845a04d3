"""The objects and floors that a prefab names: what they are called, which a cache lacks, and exchanging them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.groups import Group
from tilewright.engine.osrs.prefabs.prefab import OsrsPrefab
from tilewright.engine.world.prefab_world import Lack, Replacements

KINDS = ("object", "underlay", "overlay")


def group_of(definitions: Definitions, kind: str) -> Group[Any]:
    return getattr(definitions, f"{kind}s")


def name_of(definitions: Definitions, kind: str, id_: int) -> str:
    """A floor has no name but its colour or texture."""
    if kind == "object":
        return definitions.name_of(id_)
    floor = group_of(definitions, kind)[id_]
    if floor and kind == "overlay" and floor.texture >= 0:
        return f"texture {floor.texture}"
    return f"#{floor.rgb if floor else 0:06x}"


def names_in(definitions: Definitions, layers: Mapping[str, Array], rows: Array) -> dict[str, dict[int, str]]:
    """Real maps name things that their own cache lacks. Those get no name, and are pasted as they are."""
    return {
        kind: {id_: name_of(definitions, kind, id_) for id_ in ids if id_ in group_of(definitions, kind).files}
        for kind, ids in used_in(layers, rows).items()
    }


def used_in(layers: Mapping[str, Array], rows: Array) -> dict[str, list[int]]:
    columns = rows["id"], layers["underlays"], layers["overlays"]
    return {kind: np.unique(ids[ids >= 0]).tolist() for kind, ids in zip(KINDS, columns, strict=True)}


def lacking(definitions: Definitions, stamp: OsrsPrefab) -> list[Lack]:
    return [
        Lack(id_ if kind == "object" else (kind, id_), kind, f"{'unnamed' if name == 'null' else name} ({id_})")
        for kind in KINDS
        for id_, name in stamp.names[kind].items()
        if id_ not in group_of(definitions, kind).files
    ]


def replaced(definitions: Definitions, stamp: OsrsPrefab, replacements: Replacements) -> OsrsPrefab:
    """Its outlines are left as they were."""
    rows, layers = stamp.rows.copy(), {name: layer.copy() for name, layer in stamp.layers.items()}
    before = dict(zip(KINDS, (stamp.rows["id"], stamp.layers["underlays"], stamp.layers["overlays"]), strict=True))
    after = dict(zip(KINDS, (rows["id"], layers["underlays"], layers["overlays"]), strict=True))
    names = {kind: dict(stamp.names[kind]) for kind in KINDS}
    for key, new in replacements.items():
        kind, old = key if isinstance(key, tuple) and len(key) == 2 and key[0] in KINDS else ("object", key)
        old, id_ = whole_number("An id to replace", old), -1 if new is None else whole_number(f"A new {kind} id", new)
        if new is not None:
            if id_ not in group_of(definitions, kind).files:
                raise TilewrightError(
                    f"This cache has no {kind} {id_} to put in place of {old}. Choose one that it has."
                )
            names[kind][id_] = name_of(definitions, kind, id_)
        after[kind][before[kind] == old] = id_
    rows = rows[rows["id"] >= 0]
    for name in ("overlay_shapes", "overlay_rotations"):
        layers[name][layers["overlays"] < 0] = 0
    used = used_in(layers, rows)
    names = {kind: {id_: names[kind][id_] for id_ in used[kind] if id_ in names[kind]} for kind in KINDS}
    return replace(stamp, layers=layers, rows=rows, names=names, twins={})
