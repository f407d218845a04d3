"""The demo worlds. Each is made on first use, and after that is the user's own, with whatever they save in it."""

from importlib import import_module
from pathlib import Path

from tilewright.editor.folders import home

DEMOS = {"osrs": "Village", "blocks": "Dungeon"}  # by kind of world


def write_demo(kind: str, folder: Path) -> None:
    import_module(f"tilewright.engine.{kind}.demo").write_demo(folder)


def demo_path(kind: str = "osrs") -> Path:
    path = home() / DEMOS[kind]
    if not path.exists():
        write_demo(kind, path)
    return path
