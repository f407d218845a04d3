"""The world that the editor opens when it is given none."""

from pathlib import Path

from tilewright.editor.folders import home


def demo_path() -> Path:
    """Made on first use. After that it is the user's own, with whatever they save in it."""
    path = home() / "Village"
    if not path.exists():
        from tilewright.engine.osrs.demo import write_demo

        write_demo(path)
    return path
