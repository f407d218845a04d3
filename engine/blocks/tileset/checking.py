"""Turns parsed JSON into the schema's structs, as leniently as libGDX and with errors that say where and what."""

import json
import math
import re
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect
from msgspec.structs import astuple

from tilewright.engine.blocks.tileset.schema import Cell, Definition, Record, Size
from tilewright.engine.errors import TilewrightError
from tilewright.engine.names import near_miss

R = TypeVar("R", bound=Record)
_type_info = cache(inspect.type_info)


def checked(value: Any, kind: type[R], where: str) -> R:
    """`where` names the file, and the entry if it is one."""
    return msgspec.convert(_tidied(value, _type_info(kind), where, ""), kind)


def check_definition(tile: Definition, kits: Iterable[str], where: str) -> None:
    """The rules that span several keys."""
    if not (tile.cube or tile.model or tile.models or tile.tilemesh):
        raise TilewrightError(f'{where} has no shape. Give it "cube": true, "model" or "models".')
    if tile.collision_model and tile.collision_shape:
        raise TilewrightError(f'{where} has both "collisionModel" and "collisionShape". Remove one.')
    if tile.kit is not None and tile.kit not in kits:
        hint = near_miss(tile.kit, kits) or 'Add it to "kits".'
        raise TilewrightError(f'{where}, key "kit": there is no kit "{tile.kit}". {hint}')
    size = tile.footprint if isinstance(tile.footprint, Size) else Size()
    if any(at >= length for at, length in zip(astuple(tile.root or Cell()), astuple(size), strict=True)):
        raise TilewrightError(f'{where}, key "root": it lies outside the "footprint". Count cells from 0.')


def _tidied(value: Any, kind: inspect.Type, where: str, key: str) -> Any:
    options = [_bare(each) for each in (kind.types if isinstance(kind, inspect.UnionType) else [kind])]
    place = f'{where}, key "{key}"' if key else where
    for option in options:
        if isinstance(option, inspect.StructType) and isinstance(value, dict):
            return _tidied_struct(value, option, where, key)
        if isinstance(option, inspect.DictType) and isinstance(value, dict):
            return {name: _tidied(each, option.value_type, where, f"{key}.{name}") for name, each in value.items()}
        if isinstance(option, inspect.VarTupleType) and isinstance(value, list | tuple):
            return tuple(_tidied(each, option.item_type, where, f"{key}[{at}]") for at, each in enumerate(value))
    for reading in _readings(value):
        if any(_fits(reading, option) for option in options):
            return reading
    words = [word for option in options if isinstance(option, inspect.LiteralType) for word in option.values]
    hint = near_miss(value, map(str, words)) if isinstance(value, str) else ""
    given = kind.types if isinstance(kind, inspect.UnionType) else [kind]
    wanted = " or ".join(_described(each) for each in given if not isinstance(each, inspect.NoneType))
    raise TilewrightError(f"{place}: {json.dumps(value)[:60]} is not allowed. {hint or f'Write {wanted}.'}")


def _tidied_struct(value: dict[str, Any], kind: inspect.StructType, where: str, key: str) -> dict[str, Any]:
    fields = {field.encode_name: field for field in kind.fields}
    prefix = f"{key}." if key else ""
    for name in value:
        if name not in fields:
            hint = near_miss(name, fields) or f"The keys are {', '.join(fields)}."
            raise TilewrightError(f'{where}: unknown key "{prefix}{name[:60]}". {hint}')
    for name, field in fields.items():
        if field.required and name not in value:
            raise TilewrightError(f'{where}: the key "{prefix}{name}" is missing. Add it.')
    tidied = {name: _tidied(each, fields[name].type, where, prefix + name) for name, each in value.items()}
    # A default that is spelled out must not be saved, nor change a fingerprint.
    return {name: each for name, each in tidied.items() if each != fields[name].default}


def _readings(value: Any) -> list[Any]:
    """The value itself, then what else it may stand for: loose JSON does not tell "7" from 7."""
    if isinstance(value, str):
        number = [float(value), int(float(value))] if re.fullmatch(r"[-+]?[0-9]{1,18}(\.[0-9]*)?", value) else []
        return [value, value.upper(), *number, *([value.lower() == "true"] * (value.lower() in ("true", "false")))]
    if type(value) in (int, float) and abs(value) < math.inf:
        return [value, int(value), *([str(value)] * (value >= 0))]
    return [value]


def _fits(value: Any, kind: inspect.Type) -> bool:
    if isinstance(kind, inspect.IntType | inspect.FloatType):
        numeric = type(value) is int or (type(value) is float and isinstance(kind, inspect.FloatType))
        return numeric and (kind.ge is None or kind.le is None or kind.ge <= value <= kind.le)
    if isinstance(kind, inspect.StrType):
        return (
            isinstance(value, str)
            and len(value) <= (kind.max_length or 4096)
            and bool(re.fullmatch(kind.pattern or ".*", value))
            and not re.search("[\ud800-\udfff]", value)
        )
    if isinstance(kind, inspect.LiteralType):
        return value in kind.values
    return (
        isinstance(value, bool) if isinstance(kind, inspect.BoolType) else value is None and kind == inspect.NoneType()
    )


def _bare(kind: inspect.Type) -> inspect.Type:
    return kind.type if isinstance(kind, inspect.Metadata) else kind


def _described(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata(extra_json_schema={"examples": examples}):
            return "a name such as " + " or ".join(map(json.dumps, examples))
        case inspect.IntType() | inspect.FloatType():
            number = "a whole number" if isinstance(kind, inspect.IntType) else "a number"
            return number if kind.ge is None else f"{number} from {kind.ge:,.12g} to {kind.le:,.12g}"
        case inspect.StrType():
            return "a short line of text"
        case inspect.LiteralType():
            return ", ".join(map(json.dumps, kind.values))
        case inspect.VarTupleType():
            return "a list in [ ]"
        case inspect.StructType():
            return "an object with keys such as " + ", ".join(field.encode_name for field in kind.fields[:6])
        case inspect.DictType():
            return "an object in { }"
    return "true or false"
