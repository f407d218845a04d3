"""What a tile is made of, how large it is and which cells it takes."""

from functools import partial
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec.structs import astuple, replace

from tilewright.editor.blocks.tile_set import fields
from tilewright.editor.blocks.tile_set.form import Form
from tilewright.editor.shell import widgets
from tilewright.engine.blocks.tileset import Cell, Definition, Kit, Part, Size, TileSet
from tilewright.engine.blocks.tileset.schema import LARGEST_FOOTPRINT
from tilewright.engine.models import MODEL_SUFFIXES

CUBE, MODEL, PARTS = range(3)
ONE_CELL, DERIVED, GIVEN = range(3)
FIT_TIP = "Stretches it to this size in cells. An axis at 0 is left as it is."


def draw(form: Form) -> None:
    kind = _kind(form.first)
    form.label("Made of", "A cube, a model, or several models merged", "cube")
    if (picked := form.choice("shape", kind, ("A cube", "A model", "Several models"))) is not None:
        _become(form, picked)
    alike = form.only(lambda tile: _kind(tile) == kind)
    if kind == CUBE:
        fields.faces(alike)
    else:
        if kind == MODEL:
            alike.label("Model", "The model's file", "model")
            alike.file(form.first.model, MODEL_SUFFIXES, lambda name: alike.set("Model", model=name))
        _placement(form.only(lambda tile: not tile.cube))
    _footprint(form)
    if kind == PARTS:
        _parts(alike)


def _kind(tile: Definition) -> int:
    return CUBE if tile.cube else PARTS if tile.models and not tile.model else MODEL


def _become(form: Form, kind: int) -> None:
    def changes(file: str | None, tile: Definition) -> dict[str, Any]:
        file = tile.model or (tile.models[0].submodel if tile.models else file)
        if kind == CUBE or not file:
            return {"cube": True}
        keys: dict[str, Any] = {"cube": False, "model": file, "models": ()}
        if kind == PARTS:
            keys |= {"model": None, "models": tile.models or (Part(file),)}
        # A cube's closed sides would hide the faces beside a model that does not cover them.
        return keys | ({"opaque_sides": "auto", "footprint": "auto"} if tile.cube else {})

    if kind == CUBE or form.first.model or form.first.models:
        form.apply("Shape", partial(changes, None))
    else:
        form.browse(None, MODEL_SUFFIXES, lambda file: form.apply("Shape", partial(changes, file)))


def _placement(form: Form) -> None:
    tile, kits = form.first, [None, *form.world.tileset.kits]
    form.label("Kit", "The models of a kit share one cell size, and stand on the cell's floor", "kit")
    if (picked := form.choice("kit", kits.index(tile.kit), [name or "None" for name in kits])) is not None:
        form.set("Kit", kit=kits[picked])
    if tile.kit:
        _kit(form, tile.kit)
    form.label("Scale", "Multiplies the size", "scale")
    form.dragged("Scale", "scale", tile.scale, partial(fields.factor, "##scale"))
    fields.vector_key(form, "Fit to", FIT_TIP, "scale_to_size")
    fields.vector_key(form, "Offset", "Moves it east, up and south, before it is scaled", "position_offset")


def _kit(form: Form, name: str) -> None:
    kit, world = form.world.tileset.kits[name], form.world

    def with_origin(axis: str, amount: float) -> TileSet:
        return world.tileset.with_kit(name, Kit(kit.cell_size, replace(kit.origin, **{axis: amount})))

    form.label("Cell size", "The width of a cell in the models' own units. It applies to the whole kit.")
    widget = partial(fields.factor, "##cell size")
    form.live(f"Cell size of {name}", kit.cell_size, widget, lambda size: world.tileset.with_kit_size(name, size))
    form.label("Origin", "The middle of a cell's floor in the models' own units. It applies to the whole kit.")
    fields.axes(form, f"Origin of {name}", kit.origin, with_origin)


def _footprint(form: Form) -> None:
    tile = form.first
    mode = GIVEN if isinstance(tile.footprint, Size) else DERIVED if tile.footprint else ONE_CELL

    def changes(picked: int | None, tile: Definition) -> dict[str, Any]:
        if picked != GIVEN:
            return {"footprint": "auto" if picked == DERIVED else None}
        box = form.world.tileset.piece(tile.name).footprint
        return {"footprint": Size(*box.shape), "root": Cell(*(-low for low in box.low)) if any(box.low) else None}

    form.label("Footprint", "The cells that it takes", "footprint")
    if (picked := form.choice("footprint", mode, ("One cell", "From the shape", "Given"))) is not None:
        form.apply("Footprint", partial(changes, picked))
    if isinstance(tile.footprint, Size):
        given = form.only(lambda tile: isinstance(tile.footprint, Size))
        given.label("Cells", "From west to east, upward, and from north to south", "footprint")
        length = partial(fields.whole, lowest=1, highest=LARGEST_FOOTPRINT)
        fields.axes(given, given.title("Cells"), tile.footprint, partial(_fitted, given, "footprint"), length)
        given.label("Root", "The cell that it is placed by, counted from the lowest north-west one", "root")
        place = partial(fields.whole, lowest=0, highest=LARGEST_FOOTPRINT - 1)
        fields.axes(given, given.title("Root"), tile.root or Cell(), partial(_fitted, given, "root"), place)


def _fitted(form: Form, key: str, axis: str, amount: int) -> TileSet:
    """The root stays inside the footprint."""

    def changes(tile: Definition) -> dict[str, Any]:
        keys: dict[str, Any] = {"footprint": tile.footprint, "root": tile.root or Cell()}
        keys[key] = replace(keys[key], **{axis: amount})
        root = [min(at, length - 1) for length, at in zip(*map(astuple, keys.values()), strict=True)]
        return keys | {"root": Cell(*root) if any(root) else None}

    return form.changed(changes)


def _parts(form: Form) -> None:
    for place in range(len(form.first.models)):
        imgui.push_id(place)
        imgui.separator()
        _part(form.only(partial(lambda place, tile: len(tile.models) > place, place)), place)
        imgui.pop_id()

    def add(file: str) -> None:
        form.apply("Parts", lambda tile: {"models": (*tile.models, Part(file))})

    if imgui.button("Add a part...", (-1, 0)):
        form.browse(form.first.models[-1].submodel, MODEL_SUFFIXES, add)


def _part(form: Form, place: int) -> None:
    def setting(key: str, tile: Definition, value: object) -> dict[str, Any]:
        new = replace(tile.models[place], **{key: value})
        return {"models": (*tile.models[:place], new, *tile.models[place + 1 :])}

    def reading(key: str, tile: Definition) -> Any:
        return getattr(tile.models[place], key)

    def take(file: str) -> None:
        form.apply("Parts", lambda tile: setting("submodel", tile, file))

    part = form.first.models[place]
    form.label(f"Part {place + 1}", "The model's file", "models")
    form.file(part.submodel, MODEL_SUFFIXES, take, imgui.get_frame_height_with_spacing())
    imgui.same_line()
    imgui.begin_disabled(len(form.first.models) == 1)
    removed = widgets.icon_button(icons.ICON_FA_XMARK, "Remove this part")
    imgui.end_disabled()
    for text, tip, key in (("Fit to", FIT_TIP, "scale_to_size"), ("Offset", "Moves this part", "position_offset")):
        form.label(text, tip)
        fields.vector(form, f"Part {text.lower()}", partial(reading, key), partial(setting, key))
    form.label("Colour", "Multiplies this part's colours")
    form.live(
        form.title("Part colour"),
        part.color,
        partial(fields.colour, "##part colour"),
        lambda colour: form.changed(lambda tile: setting("color", tile, colour)),
    )
    if removed:
        form.apply("Parts", lambda tile: {"models": tile.models[:place] + tile.models[place + 1 :] or tile.models})
