"""Saved components as entries of a JSON file."""

import math
from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
import numpy as np

from tilewright.engine.ecs.attachments import Attachment, Values, plain
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Index

Count = Annotated[int, msgspec.Meta(ge=0, lt=1 << 20)]


class ComponentEntry(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    component: Annotated[str, msgspec.Meta(min_length=1)]
    cell: tuple[Count, Count, Count]
    object: dict[str, int | float] | None = None  # its columns
    twin: Count = 0
    values: dict[str, Any] = {}


def canonical(values: object) -> str:
    return msgspec.json.encode(values, order="sorted").decode()


def entries_of(attachments: Iterable[Attachment], object_type: np.dtype[np.void]) -> list[ComponentEntry]:
    columns = (object_type.names or ())[1:]
    return [
        ComponentEntry(
            component=each.component,
            cell=each.cell,
            object=dict(zip(columns, each.object, strict=True)) if each.object else None,
            twin=each.twin,
            values=msgspec.json.decode(each.data),
        )
        for each in sorted(attachments)
    ]


def attachments_from(entries: Iterable[ComponentEntry], object_type: np.dtype[np.void]) -> frozenset[Attachment]:
    found: dict[object, Attachment] = {}
    for entry in entries:
        values = () if entry.object is None else _values(entry.object, entry.cell, object_type)
        each = Attachment(entry.cell, values, entry.twin if values else 0, entry.component, canonical(entry.values))
        if found.setdefault(each.slot, each) != each:
            raise TilewrightError(f'The component "{each.component[:80]}" at {each.cell} is listed twice. Remove one.')
    return frozenset(found.values())


def _values(given: dict[str, int | float], cell: Index, object_type: np.dtype[np.void]) -> Values:
    columns = (object_type.names or ())[1:]
    if given.keys() != set(columns) or not all(
        abs(value) < 1 << 32 and math.isfinite(value) for value in given.values()
    ):
        raise TilewrightError(f'The "object" of a component at {cell} must give exactly: {", ".join(columns)}.')
    return plain(float(given[name]) if object_type[name].kind == "f" else int(given[name]) for name in columns)
