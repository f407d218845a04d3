"""Puts msgspec's complaints about a map file into the words that a tile set's errors have."""

import re
from typing import get_args

from tilewright.engine.blocks.files import gdx, schema
from tilewright.engine.blocks.grid import LightSettings
from tilewright.engine.ecs.attachment_file import ComponentEntry
from tilewright.engine.names import near_miss
from tilewright.engine.world.markers.file import MarkerEntry
from tilewright.engine.world.merging.conflicts import ConflictEntry

_REMEDY = "Correct it, or go back to an earlier copy."
_ROOTS = (schema.MapFile, gdx.GdxMap, gdx.GdxPrefab)
_RECORDS = {
    "cells": schema.Cells,
    "components": ComponentEntry,
    "conflicts": ConflictEntry,
    "light": LightSettings,
    "links": schema.LinkEntry,
    "markers": MarkerEntry,
    "objects": schema.ObjectEntry,
    "removed": schema.ObjectEntry,
    "tiles": schema.TileEntry,
}
_MODES = get_args(LightSettings.__annotations__["mode"])
_TYPES = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "an object",
}


def reworded(complaint: str) -> str:
    what, _, key = complaint.removesuffix("`").partition(" - at `$.")
    place = f'In "{key[:80]}", ' if key else ""
    if unknown := re.search("unknown field `(.*?)`?$", what, re.DOTALL):
        record = _RECORDS.get(key.partition("[")[0])
        keys = [name for each in ([record] if record else _ROOTS) for name in each.__struct_encode_fields__]
        return f'{place}"{unknown[1][:60]}" is an unknown key. {near_miss(unknown[1], keys) or "Remove it."}'
    if missing := re.search(r"missing required field `(\w+)", what):
        return f'{place}"{missing[1]}" is missing. Add that key.'
    if key == "light.mode" and (word := re.search("enum value '(.*)'", what)):
        hint = near_miss(word[1], _MODES) or f"Use one of {', '.join(_MODES)}."
        return f'{place}"{word[1][:60]}" is not allowed. {hint}'
    plain = re.sub(r"`(\w+)( \| null)?`", lambda name: _TYPES.get(name[1], name[1]), what[:200]).removesuffix(".")
    return f"{place}{plain[0].lower() if key else plain[0]}{plain[1:]}. {_REMEDY}"
