"""Makes the pictures in docs/pictures from the demo worlds: `python -m scripts.pictures [SET...]`."""

import argparse

from scripts import dungeon_pictures, village_pictures

SETS = {
    "editor": village_pictures.whole_editor,
    "osrs": village_pictures.tutorial,
    "blocks": dungeon_pictures.tutorial,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"any of {', '.join(SETS)}; all by default")
    names = parser.parse_args().sets or list(SETS)
    if unknown := set(names) - set(SETS):
        parser.error(f"there is no set called {', '.join(sorted(unknown))}")
    for name in names:
        SETS[name]()


if __name__ == "__main__":
    main()
