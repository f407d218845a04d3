"""What a tile does to light, and what it collides as."""

from functools import partial
from typing import Any

import numpy as np
from imgui_bundle import imgui
from msgspec.structs import astuple, replace

from tilewright.editor.blocks.tile_set import fields
from tilewright.editor.blocks.tile_set.form import Form
from tilewright.editor.shell import theme, widgets
from tilewright.engine.blocks.grid import MOST_LIGHT
from tilewright.engine.blocks.sides import side_bits, side_names
from tilewright.engine.blocks.tileset import Definition, TileSet, Vector
from tilewright.engine.blocks.tileset.schema import LARGEST_FOOTPRINT
from tilewright.engine.models import MODEL_SUFFIXES

OWN, BOX, RAMP, MODEL = range(4)


def light(form: Form) -> None:
    tile = form.first
    form.label("Emits", "The level of light that it gives", "light")
    form.dragged("Light", "light", tile.light, lambda old: round(widgets.slider("##emits", old, 0, MOST_LIGHT, "%.0f")))
    if any(each.light_suggested for each in form.tiles):
        suggested = next(each for each in form.tiles if each.light_suggested)
        form.label("Suggested", f"{suggested.name} looked like a lamp when it was added")
        if imgui.button("Keep"):
            form.set("Light", light_suggested=False)
        imgui.same_line()
        if imgui.button("Not a lamp"):
            form.apply("Light", lambda each: {"light": 0} if each.light_suggested else {})
    form.label("Dims by", "Translucency: the share of light that it removes", "translucency")
    form.dragged("Translucency", "translucency", tile.translucency, _share)

    form.label("Opaque", "The sides that stop light and hide their neighbours' faces", "opaque_sides")
    bits = _opaque(form, tile)
    if side := fields.side_buttons("opaque", bits):
        on = not bits & side
        form.apply("Opaque sides", lambda each: {"opaque_sides": fields.switched(_opaque(form, each), side, on)})
    form.label("", "")
    pressed, derived = imgui.checkbox("From the shape", tile.opaque_sides == "auto")
    if pressed:
        form.apply(
            "Opaque sides", lambda each: {"opaque_sides": "auto" if derived else side_names(_opaque(form, each))}
        )


def _share(old: float) -> float:
    new = widgets.slider("##dims", percent := round(old * 100), 0, 100, "%.0f%%")
    return old if new == percent else round(new) / 100


def _opaque(form: Form, tile: Definition) -> int:
    if tile.opaque_sides != "auto":
        return side_bits(tile.opaque_sides)
    return int(np.bitwise_or.reduce(form.world.tileset.piece(tile.name).filling(0).closed))


def collision(form: Form) -> None:
    tile = form.first
    form.check("Collides", "Whether a placed one collides", "collidable")
    form.label("As", "The shape that is collided with", "collision_model", "collision_shape")
    picked = form.choice("collider", _collider(tile), ("Its own shape", "A box", "A ramp", "Another model"))
    take = partial(_collide_with, form)
    if picked == MODEL:
        form.browse(tile.collision_model or tile.model, MODEL_SUFFIXES, take)
    elif picked is not None:
        form.apply("Collision", partial(_as_shape, picked))
    if _collider(tile) == OWN:
        form.check("Open door", "Whether a door that is modelled shut can be walked through", "open_door")
    if tile.collision_model:
        form.label("Model", "The file of the model that is collided with", "collision_model")
        form.file(tile.collision_model, MODEL_SUFFIXES, take)
    if tile.collision_shape:
        shaped, length = (
            form.only(lambda each: each.collision_shape),
            partial(fields.decimal, lowest=0.01, highest=LARGEST_FOOTPRINT),
        )
        shaped.label("Size", "In cells. A ramp is high at its front.", "collision_shape")
        fields.axes(shaped, shaped.title("Collision size"), _size(tile), partial(_resized, shaped), length)
    form.label("Offset", "Moves the shape that is collided with", "collision_position_offset")
    fields.vector(
        form,
        "Collision offset",
        lambda each: each.collision_position_offset,
        lambda _, new: {"collision_position_offset": new},
    )
    if len(triangles := form.world.tileset.piece(tile.name).collision):
        size = " x ".join(f"{length:.2f}" for length in np.ptp(triangles, axis=(0, 1)))
        widgets.note(f"{len(triangles):,} triangles, {size} cells", theme.FAINT)


def _collider(tile: Definition) -> int:
    if tile.collision_shape:
        return RAMP if tile.collision_shape.startswith("ramp") else BOX
    return MODEL if tile.collision_model else OWN


def _collide_with(form: Form, file: str) -> None:
    form.set("Collision", collision_model=file, collision_shape=None)


def _as_shape(kind: int, tile: Definition) -> dict[str, Any]:
    return {"collision_model": None, "collision_shape": None if kind == OWN else _named(kind, _size(tile))}


def _resized(form: Form, axis: str, length: float) -> TileSet:
    return form.changed(
        lambda tile: {"collision_shape": _named(_collider(tile), replace(_size(tile), **{axis: length}))}
    )


def _size(tile: Definition) -> Vector:
    return Vector(*map(float, (tile.collision_shape or "box-1x1x1").partition("-")[2].split("x")))


def _named(kind: int, size: Vector) -> str:
    lengths = (np.format_float_positional(length, 6, trim="-") for length in astuple(size))
    return f"{'ramp' if kind == RAMP else 'box'}-{'x'.join(lengths)}"
