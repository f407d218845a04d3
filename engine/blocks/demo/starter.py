"""The tile set that a new map gets."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from tilewright.engine.blocks.demo.glb import encode_glb
from tilewright.engine.blocks.demo.models import FENCE_JOINTS, starter_models
from tilewright.engine.blocks.demo.patterns import SIZE
from tilewright.engine.blocks.demo.textures import FRAMES, animated_textures, still_textures
from tilewright.engine.blocks.tileset import Atlas, Cell, Colour, Definition, Size, Textures, empty_tileset
from tilewright.engine.blocks.tileset.schema import Flipbook, Region
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import building_folder, unused_name

_SECONDS_A_FRAME = {"water": 0.16, "lava": 0.3}
_PLAIN = "stone bricks", "mossy bricks", "flagstones", "cobbles", "bricks", "plaster", "slates", "stone", "earth"
_GLASS = {"red": Colour(1, 0.25, 0.25), "amber": Colour(1, 0.75, 0.2), "blue": Colour(0.25, 0.45, 1)}
_MODEL_KEYS: dict[str, dict[str, Any]] = {
    "stairs": {"opaque_sides": ("BOTTOM", "FRONT"), "collision_shape": "ramp-1x1x1"},
    "wooden stairs": {"opaque_sides": ("BOTTOM", "FRONT"), "collision_shape": "ramp-1x1x1"},
    "slab": {"opaque_sides": ("BOTTOM",)},
    "pillar": {"footprint": Size(1, 3, 1), "translucency": 0.02},
    "doorway": {"footprint": Size(1, 2, 1), "translucency": 0.02},
    "fence": {"joins": "fence", "join_sides": ("LEFT", "RIGHT")},
    **{name: {"joins": "fence", "join_sides": sides} for name, sides in FENCE_JOINTS.items()},
    "torch": {"light": 14, "collidable": False},
    "brazier": {"light": 14},
    "crystal": {"light": 11},
    "banner": {"collidable": False},
    "tuft": {"collidable": False},
    "flowers": {"collidable": False},
    "tree": {"footprint": Size(3, 6, 3), "root": Cell(1, 0, 1), "translucency": 0.12},
    "great oak": {"footprint": Size(7, 9, 7), "root": Cell(3, 0, 3), "translucency": 0.1},
}


def write_starter_tileset(folder: Path) -> Path:
    """Writes `tiles.json` and the folder `starter` into `folder`, under numbered names if those are taken."""
    path, art = unused_name(folder / "tiles.json"), unused_name(folder / "starter")
    models, books = starter_models(), animated_textures()
    try:
        with building_folder(art) as draft:
            (draft / "textures").mkdir()
            (draft / "models").mkdir()
            for name, pixels in still_textures().items():
                Image.fromarray(pixels).save(draft / "textures" / f"{name}.png")
            Image.fromarray(np.vstack([np.hstack(frames) for frames in books.values()])).save(draft / "animated.png")
            for name, model in models.items():
                (draft / "models" / f"{name}.glb").write_bytes(encode_glb(model, "../textures"))
    except OSError as error:
        raise TilewrightError(
            f"Cannot write the starter tiles to {folder}: {error.strerror or error}. "
            "Choose a writable folder with free space."
        ) from error
    tiles = [Definition(name, model=f"{art.name}/models/{name}.glb", **_MODEL_KEYS.get(name, {})) for name in models]
    return empty_tileset(path).with_atlas(_atlas(art.name, list(books))).with_added([*_cubes(), *tiles]).save().path


def _atlas(art: str, books: list[str]) -> Atlas:
    """The frames come first, so that their numbers hold when an image is added to the folder."""
    grid = Region(autogrid=True, tile_width=SIZE, tile_height=SIZE, num_tiles_x=FRAMES, num_tiles_y=len(books))
    animations = tuple(
        Flipbook(name, row * FRAMES, row * FRAMES, (row + 1) * FRAMES - 1, _SECONDS_A_FRAME[name], loop=True)
        for row, name in enumerate(books)
    )
    return Atlas(f"{art}/animated.png", (grid,), f"{art}/textures", animations=animations)


def _cubes() -> list[Definition]:
    return [
        *map(_opaque, _PLAIN),
        _capped("grass", "grass side", "grass", "earth"),
        _opaque("sand"),
        _opaque("planks"),
        _capped("log", "bark", "rings", "rings"),
        Definition("leaves", cube=True, texture="leaves", alpha=True, translucency=0.15),
        _opaque("crate"),
        _capped("bookshelf", "books", "planks", "planks"),
        _capped("carpet", "flagstones", "carpet", "flagstones"),
        Definition("glass", cube=True, texture="glass", alpha=True),
        *(
            Definition(f"{name} glass", cube=True, texture="glass", alpha=True, color=colour, translucency=0.1)
            for name, colour in _GLASS.items()
        ),
        Definition("water", cube=True, texture="water", alpha=True, translucency=0.1, collidable=False),
        _opaque("lava", light=13),
        _opaque("lamp", light=15),
    ]


def _opaque(name: str, light: int = 0) -> Definition:
    return Definition(name, cube=True, texture=name, opaque_sides=("ALL",), light=light)


def _capped(name: str, side: str, top: str, bottom: str) -> Definition:
    return Definition(name, cube=True, textures=Textures(top, bottom, side, side, side, side), opaque_sides=("ALL",))
