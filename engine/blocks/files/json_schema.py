"""The map format as JSON Schema, for other programs."""

from typing import Any

import msgspec

from tilewright.engine.blocks.files.schema import FORMAT, VERSION, MapFile
from tilewright.engine.world.markers.marker import KINDS


def json_schema() -> dict[str, Any]:
    schema = msgspec.json.schema(MapFile)
    keys = schema["$defs"]["MapFile"]["properties"]
    keys["format"], keys["version"] = {"const": FORMAT}, {"const": VERSION}
    schema["$defs"]["MarkerEntry"]["properties"]["kind"] = {"enum": KINDS}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
