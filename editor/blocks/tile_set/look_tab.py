"""A tile's textures, colour and animation."""

from functools import partial
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.blocks.tile_set import fields
from tilewright.editor.blocks.tile_set.form import Form
from tilewright.editor.blocks.tile_set.texture_picker import Texture, TexturePicker
from tilewright.editor.shell import widgets
from tilewright.engine.blocks.sides import SIDE_NAMES
from tilewright.engine.blocks.tileset import Definition, Textures
from tilewright.engine.blocks.tileset.schema import textures_by_side
from tilewright.engine.paths import is_image

EVERY_SIDE, UPRIGHT_SIDES = tuple(range(6)), (2, 3, 4, 5)
GROUPINGS: dict[str, dict[str, tuple[int, ...]]] = {
    "All alike": {"Texture": EVERY_SIDE},
    "Top, sides, bottom": {"Top": (0,), "Sides": UPRIGHT_SIDES, "Bottom": (1,)},
    "Each its own": {name.title(): (side,) for side, name in enumerate(SIDE_NAMES)},
}
ATLAS_SUFFIXES = ".json", ".xml"


class Grouping:
    """How finely the user has asked to see the faces of one tile. Faces that differ are always shown apart."""

    asked: tuple[str, int] = ("", 0)


def draw(form: Form) -> None:
    if form.first.cube:
        _textures(form.only(lambda tile: tile.cube))
    form.label("Colour", "Multiplies its colours. The opacity counts only with Alpha.", "color")
    form.dragged("Colour", "color", form.first.color, partial(fields.colour, "##colour"))
    form.check("Alpha", "Lets what is behind it show through, as with glass or water", "alpha")
    if not form.first.cube:
        _animation(form.only(lambda tile: not tile.cube))
    _atlas(form)


def _textures(form: Form) -> None:
    textures, grouping = textures_by_side(form.first), form.document.state(Grouping)
    needed = (len(set(textures)) > 1) + (len(set(textures[2:])) > 1)
    shown = max(needed, grouping.asked[1] if grouping.asked[0] == form.first.name else 0)
    form.label("Faces", "Which faces share a texture")
    if (picked := form.choice("grouping", shown, list(GROUPINGS))) is not None:
        grouping.asked = form.first.name, picked
        if picked < len(GROUPINGS) - 1:
            _merge(form, UPRIGHT_SIDES if picked else EVERY_SIDE)
    for text, sides in list(GROUPINGS.values())[shown].items():
        form.label(text, "A region of the atlas, or an image file", "texture", "textures")
        form.document.state(TexturePicker).button(form, text, textures[sides[0]], partial(_pick, form, sides))


def _merge(form: Form, sides: tuple[int, ...]) -> None:
    form.apply("Texture", lambda tile: _with_texture(tile, sides, textures_by_side(tile)[UPRIGHT_SIDES[0]]))


def _pick(form: Form, sides: tuple[int, ...], texture: Texture) -> None:
    is_region = texture is not None and not is_image(str(texture))
    atlas = {"texture_atlas": form.first.texture_atlas} if is_region else {}
    form.apply("Texture", lambda tile: _with_texture(tile, sides, texture) | atlas)


def _with_texture(tile: Definition, sides: tuple[int, ...], texture: Texture) -> dict[str, Any]:
    textures = [texture if side in sides else old for side, old in enumerate(textures_by_side(tile))]
    # A negative number drops a face, which only "textures" can say.
    if len(set(textures)) == 1 and not (isinstance(texture, int) and texture < 0):
        return {"texture": texture, "textures": None}
    return {"textures": Textures(*textures)}


def _animation(form: Form) -> None:
    names = [each.name for each in form.world.tileset.piece(form.first.name).mesh.animations]
    current = form.first.animation
    values = list(dict.fromkeys([None, "", *names, current]))
    form.label("Animation", "The one of the model's animations that plays", "animation")
    imgui.begin_disabled(not names and not current)
    texts = ["None", "The first" if names else "It has none", *map(str, values[2:])]
    if (picked := form.choice("animation", values.index(current), texts)) is not None:
        form.set("Animation", animation=values[picked])
    imgui.end_disabled()


def _atlas(form: Form) -> None:
    own = form.first.texture_atlas
    form.label("Own atlas", "An atlas to use in place of the tile set's", "texture_atlas")
    room = imgui.get_frame_height_with_spacing() * bool(own)
    form.file(own, ATLAS_SUFFIXES, lambda file: form.set("Atlas", texture_atlas=file), room)
    if own:
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_XMARK, "Use the tile set's atlas"):
            form.set("Atlas", texture_atlas=None)
