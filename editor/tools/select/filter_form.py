"""The fields of a filter, for the select tool and the Find panel."""

import re
from collections.abc import Collection
from dataclasses import replace

from imgui_bundle import imgui

from tilewright.editor.shell import widgets
from tilewright.editor.tools.select.words import category_name
from tilewright.engine.world.sight import Category
from tilewright.engine.world.tools.select_filter import Filter
from tilewright.engine.world.world import World

COLUMN = 180.0


def things(world: World, only: Filter) -> Filter:
    """By name, id and action."""
    only = replace(only, name=_text("Name", "Part of a name", only.name), ids=_numbers("Ids", "12, 40", only.ids))
    return replace(only, action=_text("Action", "Such as Open", only.action)) if world.traits.categories else only


def draw(world: World, only: Filter) -> Filter:
    chosen = set(only.categories)
    if world.traits.categories:
        widgets.note("Take only these:")
    for place, category in enumerate(world.traits.categories):
        if place % 2:
            imgui.same_line(COLUMN)
        if imgui.checkbox(category_name(category), category in chosen)[0]:
            chosen ^= {category}
    only = things(world, replace(only, categories=chosen))
    planes = _numbers("Planes" if world.scenery.ground else "Levels", "0, 1", only.planes)
    widgets.label("Layers")
    tiles = imgui.checkbox("Tiles##layer", only.tiles)[1]
    imgui.same_line()
    return replace(only, planes=planes, tiles=tiles, objects=imgui.checkbox("Objects##layer", only.objects)[1])


def category(world: World, only: Filter) -> Filter:
    """One category of objects, or any."""
    names = {int(each): category_name(each) for each in world.traits.categories if each is not Category.GROUND}
    if not names:
        return only
    widgets.label("Category")
    chosen = widgets.choice("##Category", next(map(int, only.categories), -1), {-1: "Any", **names})
    return replace(only, categories=() if chosen < 0 else (Category(chosen),))


def _text(label: str, hint: str, text: str) -> str:
    widgets.label(label)
    return imgui.input_text_with_hint(f"##{label}", hint, text)[1]


def _numbers(label: str, hint: str, numbers: Collection[int]) -> tuple[int, ...]:
    """A field keeps its own text while it is being typed in."""
    typed = _text(label, f"Such as {hint}", ", ".join(map(str, numbers)))
    return tuple(dict.fromkeys(int(digits) for digits in re.findall(r"[0-9]{1,18}", typed)))
