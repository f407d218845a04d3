"""Mirrors the installed package layout under `.typing`, because mypy cannot follow setuptools' `package-dir`."""

import shutil
from pathlib import Path

PACKAGES = ("engine", "editor", "systems", "shaders")


def link_typing(root: Path) -> None:
    package = root / ".typing" / "tilewright"
    package.mkdir(parents=True, exist_ok=True)
    (package / "__init__.py").touch()
    for name in PACKAGES:
        mirror = package / name
        if mirror.is_symlink():
            continue
        if mirror.exists():
            shutil.rmtree(mirror)
        try:
            mirror.symlink_to(Path("..", "..", name), target_is_directory=True)
        except OSError:  # Windows lets few users make links. A copy does as well, being renewed at each check.
            shutil.copytree(root / name, mirror, ignore=shutil.ignore_patterns("__pycache__"))


if __name__ == "__main__":
    link_typing(Path(__file__).resolve().parent.parent)
