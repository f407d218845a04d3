"""Godot's text format for scenes and resources."""

import json
import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.scenes.description import turn_matrix

_AT_ONCE = 1 << 14  # numbers; one long join would keep the window from drawing


class Raw(str):
    """Text that is already in Godot's notation."""


def literal(value: Any) -> str:
    match value:
        case Raw():
            return value
        case dict():
            return "{\n" + ",\n".join(f"{literal(key)}: {literal(each)}" for key, each in value.items()) + "\n}"
        case list() | tuple():
            return f"[{', '.join(map(literal, value))}]"
    return json.dumps(value, ensure_ascii=False)


def numbers(kind: str, values: ArrayLike) -> Raw:
    """Such as `Vector3(1, 2, 3)`."""
    array = np.ravel(values)
    runs = (_joined(array[start : start + _AT_ONCE]) for start in range(0, len(array), _AT_ONCE))
    return Raw(f"{kind}({', '.join(runs)})")


def _joined(array: Array) -> str:
    if array.dtype.kind in "iu":
        return ", ".join(map(str, array.tolist()))
    return ", ".join(map("{:.9g}".format, (array.astype(float).round(6) + 0.0).tolist()))


def transform(position: ArrayLike = (0, 0, 0), turns: float = 0) -> Raw:
    return numbers("Transform3D", np.append(turn_matrix(turns).T, position))


class Document:
    """One .tscn or .tres file."""

    def __init__(self) -> None:
        self._external: dict[str, tuple[int, str]] = {}
        self._internal: dict[tuple[str, str], int] = {}
        self._nodes: list[str] = []
        self._taken: set[tuple[str | None, str]] = set()

    def external(self, kind: str, path: str) -> Raw:
        number, _ = self._external.setdefault(path, (len(self._external) + 1, kind))
        return Raw(f'ExtResource("{number}")')

    def internal(self, kind: str, **properties: Any) -> Raw:
        number = self._internal.setdefault((kind, _lines(properties)), len(self._internal) + 1)
        return Raw(f'SubResource("{kind}_{number}")')

    def node(self, name: str, kind: str, parent: str | None, properties: dict[str, Any] | None = None) -> str:
        """Gives its path. `kind` is a class, or an external scene. The name loses what a path would misread."""
        name = wanted = re.sub(r'[.:@/"%\\\x00-\x1f\x7f]', "_", name).strip() or "_"
        count = 1
        while (parent, name) in self._taken:
            name = f"{wanted} ({(count := count + 1)})"
        self._taken.add((parent, name))
        words = [f"name={literal(name)}", *[f"type={literal(kind)}"] * (not isinstance(kind, Raw))]
        words += [f"parent={literal(parent)}"] * (parent is not None) + [f"instance={kind}"] * isinstance(kind, Raw)
        self._nodes.append(f"[node {' '.join(words)}]\n{_lines(properties or {})}")
        return "." if parent is None else name if parent == "." else f"{parent}/{name}"

    def as_scene(self) -> str:
        return self._text("[gd_scene format=3]\n", self._nodes)

    def as_resource(self, kind: str, properties: dict[str, Any]) -> str:
        return self._text(f'[gd_resource type="{kind}" format=3]\n', [f"[resource]\n{_lines(properties)}"])

    def _text(self, head: str, body: list[str]) -> str:
        external = "".join(
            f'[ext_resource type="{kind}" path={literal(path)} id="{number}"]\n'
            for path, (number, kind) in self._external.items()
        )
        internal = (
            f'[sub_resource type="{kind}" id="{kind}_{n}"]\n{lines}' for (kind, lines), n in self._internal.items()
        )
        return "\n".join(filter(None, (head, external, *internal, *body)))


def _lines(properties: dict[str, Any]) -> str:
    return "".join(f"{key} = {literal(value)}\n" for key, value in properties.items())
