"""Rewrites docs/map.schema.json: python -m scripts.map_schema"""

import json
from pathlib import Path

from tilewright.engine.blocks.files.json_schema import json_schema

if __name__ == "__main__":
    path = Path(__file__).parents[1] / "docs" / "map.schema.json"
    path.write_text(json.dumps(json_schema(), indent=1) + "\n", encoding="utf-8", newline="\n")
