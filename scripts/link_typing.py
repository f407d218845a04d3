"""Mirrors the installed package layout under `.typing`, which is where mypy and import-linter read it."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> None:
    package = ROOT / ".typing" / "tilewright"
    package.mkdir(parents=True, exist_ok=True)
    (package / "__init__.py").touch()
    for name in ("engine", "editor", "systems", "shaders"):
        if not (package / name).is_symlink():
            (package / name).symlink_to(Path("..", "..", name), target_is_directory=True)


if __name__ == "__main__":
    main()
