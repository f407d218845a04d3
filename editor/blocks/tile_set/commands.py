"""What can be done to the selected tiles. Each change is one undo step."""

from collections.abc import Sequence

from tilewright.editor.app import App
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.blocks.tile_set.shelf import Shelf, shelf_of
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.engine.blocks.tileset import Definition, TileSet


def title_of(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else counted(len(names), "tile")


def change(document: Document, title: str, tileset: TileSet) -> None:
    world = block_world(document)
    with world.edit(title):
        world.set_tileset(tileset)


def add(document: Document, verb: str, tileset: TileSet) -> list[str]:
    """Takes a tile set that has more tiles, and selects those."""
    world = block_world(document)
    before = set(world.tileset.names)
    names = [name for name in tileset.names if name not in before]
    if names:
        change(document, f"{verb} {title_of(names)}", tileset)
        shelf, numbers = shelf_of(document), list(map(world.pieces.number_of, names))
        shelf.select(document, numbers)
        if not set(numbers) <= set(shelf.found):
            shelf.search = ""
    return names


def add_cube(document: Document, name: str = "cube") -> None:
    cube = Definition(name, cube=True, texture=None, opaque_sides=("ALL",))
    add(document, "Add", block_world(document).tileset.with_added([cube]))


def duplicate(document: Document) -> None:
    add(document, "Duplicate", block_world(document).tileset.with_duplicates(_selected(document)))


def remove(app: App) -> None:
    document, world = app.document, block_world(app.document)
    names, shelf = _selected(document), shelf_of(document)
    placed = set(map(world.pieces.number_of, names)).intersection(world.usage.numbers())
    place, gone = shelf.listed.index(shelf.held), set(shelf.selected)
    nearest = [number for number in shelf.listed[place:] + shelf.listed[:place][::-1] if number not in gone]
    change(document, f"Remove {title_of(names)}", world.tileset.without(names))
    shelf.select(document, nearest[:1])
    if placed:
        still = title_of([world.name_of(number) for number in placed])
        app.notify(f"The map still has {still}, now shown as placeholders. Undo to take that back.", "warning")


def move(document: Document, place: int) -> None:
    """To just before the tile that is now at this place in the tile set."""
    tileset, names = block_world(document).tileset, _selected(document)
    moved = tileset.with_moved(names, len(set(tileset.names[:place]) - set(names)))
    if moved.names != tileset.names:
        change(document, f"Move {title_of(names)}", moved)


def rename(document: Document, old: str, new: str) -> None:
    if new.strip() != old:
        change(document, f"Rename {old}", block_world(document).tileset.with_name(old, new))


def start_renaming(app: App) -> None:
    shelf = shelf_of(app.document)
    shelf.selected = [shelf.held] if shelf.listed else []
    shelf.wants_name = True
    app.panels["Tile"].show()


def find(app: App) -> None:
    app.document.state(Shelf).wants_search = True
    app.panels["Tiles"].show()


def _selected(document: Document) -> list[str]:
    return [tile.name for tile in shelf_of(document).definitions()]
