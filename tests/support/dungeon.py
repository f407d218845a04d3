"""The demo dungeon, which is generated once and then copied."""

import tempfile
from functools import cache
from pathlib import Path

from tilewright.engine.blocks.demo import write_demo


def write_dungeon(folder):
    for name, data in _files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


@cache
def _files():
    with tempfile.TemporaryDirectory() as scratch:
        write_demo(demo := Path(scratch, "demo"))
        return {path.relative_to(demo): path.read_bytes() for path in demo.rglob("*") if path.is_file()}
