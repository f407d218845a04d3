"""Chooses a texture from pictures of the atlas's regions and of the images that other tiles use."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.blocks.tile_set.form import Form
from tilewright.editor.blocks.tile_set.swatches import Swatches
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.cards import Cards
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.piece import Picture
from tilewright.engine.blocks.tileset import TileSet
from tilewright.engine.blocks.tileset.schema import textures_by_side
from tilewright.engine.paths import IMAGE_SUFFIXES, is_image

Texture: TypeAlias = int | str | None
GRID_SIZE, LEAST_WIDTH = (372, 270), 56


class TexturePicker:
    def __init__(self) -> None:
        self._search, self._offered = "", list[int | str]()
        self._source: tuple[TileSet, str | None] | None = None
        self._pictures: dict[Texture, Picture | None] = {}

    def button(self, form: Form, name: str, texture: Texture, pick: Callable[[Texture], object]) -> None:
        if self._source != (form.world.tileset, form.first.texture_atlas):
            self._source, self._pictures = (form.world.tileset, form.first.texture_atlas), {}
        if imgui.button(f"##{name}", (-1, 0)):
            self._search, self._offered = "", _offered(self._tileset())
            imgui.open_popup(name)
        near, far, side = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_frame_height()
        self._paint(form, texture, near + imgui.ImVec2(2, 2), near + imgui.ImVec2(side - 2, side - 2))
        painter, text = imgui.get_window_draw_list(), widgets.printable(_caption(texture))
        painter.push_clip_rect(near, (far.x - 4, far.y), True)
        painter.add_text(
            near + imgui.ImVec2(side + 4, imgui.get_style().frame_padding.y), theme.packed(theme.TEXT), text
        )
        painter.pop_clip_rect()
        if imgui.begin_popup(name):
            if self._popup(form, texture, pick):
                imgui.close_current_popup()
            imgui.end_popup()

    def _popup(self, form: Form, current: Texture, pick: Callable[[Texture], object]) -> bool:
        """True when it is finished."""
        opening = imgui.is_window_appearing()
        if opening:
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(GRID_SIZE[0])
        hint, flags = f"{icons.ICON_FA_MAGNIFYING_GLASS}  Name", imgui.InputTextFlags_.enter_returns_true
        entered, self._search = imgui.input_text_with_hint("##texture", hint, self._search, flags)
        found = [each for each in self._offered if self._search.strip().casefold() in _caption(each).casefold()]
        picked: list[Texture] = list(found[:entered])

        imgui.begin_child("textures", GRID_SIZE)
        if not found:
            widgets.note("Nothing matches." if self._offered else "The tile set has no textures yet.")
        cards = Cards(len(found), LEAST_WIDTH, caption_lines=2)
        if opening and current in found:
            cards.scroll_to(found.index(current))
        for place in cards:
            clicked, near, far = cards.card(place, _caption(found[place]), found[place] == current)
            self._paint(form, found[place], near, far)
            picked += [found[place]] * clicked
        imgui.end_child()
        if imgui.button("An image file..."):
            form.browse(current if isinstance(current, str) and is_image(current) else None, IMAGE_SUFFIXES, pick)
            return True
        imgui.same_line()
        picked += [None] * imgui.button("No texture")
        if picked:
            pick(picked[0])
        return bool(picked)

    def _tileset(self) -> TileSet:
        assert self._source
        tileset, atlas = self._source
        return tileset.with_atlas(atlas) if atlas else tileset

    def _paint(self, form: Form, texture: Texture, near: imgui.ImVec2, far: imgui.ImVec2) -> None:
        if texture not in self._pictures:
            self._pictures[texture] = None
            with suppress(TilewrightError):  # a tile that uses it says why
                if texture is not None and not _is_dropped(texture):
                    self._pictures[texture] = self._tileset().picture(texture)
        if picture := self._pictures[texture]:
            form.app.state(Swatches).paint(picture, near, far)


def _offered(tileset: TileSet) -> list[int | str]:
    cubes = [tile for tile in map(tileset.definition, tileset.names) if tile.cube]
    used = [each for tile in cubes for each in textures_by_side(tile)]
    offered: list[int | str] = list(dict.fromkeys(each for each in used if isinstance(each, str) and is_image(each)))
    with suppress(TilewrightError):  # the tile set's problems list a broken atlas
        offered += sorted(tileset.textures(), key=lambda texture: isinstance(texture, int))
    return offered


def _is_dropped(texture: Texture) -> bool:
    return isinstance(texture, int) and texture < 0


def _caption(texture: Texture) -> str:
    if texture is None or _is_dropped(texture):
        return "None" if texture is None else "No face"
    return Path(str(texture)).name if is_image(str(texture)) else str(texture)
