"""The selection and the filter in words."""

from tilewright.editor.document import Document
from tilewright.editor.naming import counted, dimensions
from tilewright.engine.world.sight import Category
from tilewright.engine.world.tools.select_filter import Filter


def category_name(category: Category | str) -> str:
    return Category(int(category)).name.capitalize().replace("_", " ")


def area_words(document: Document) -> str:
    area, flat = document.selection.area, document.world.scenery.ground is not None
    if area is None:
        return ""
    if not flat:
        return f"{dimensions(area.box.shape)} cells" if area.is_box else counted(area.count, "cell")
    tiles = f"{dimensions(area.box.shape[1:])} tiles" if area.is_box else counted(int(area.mask.any(0).sum()), "tile")
    low, high = area.box.low[0], area.box.high[0] - 1
    return f"{tiles} on plane {low}" if low == high else f"{tiles} on planes {low} to {high}"


def summary(document: Document) -> str:
    count = len(document.selection.handles)
    return ", ".join(filter(None, [area_words(document), counted(count, "object") if count else ""])) or "Nothing"


def filter_words(only: Filter) -> list[str]:
    parts = [*map(category_name, only.categories), only.name.strip(), only.action.strip()]
    parts += [f"id {id_}" for id_ in only.ids] + [f"level {plane}" for plane in only.planes]
    return list(filter(None, [*parts, "" if only.tiles else "No tiles", "" if only.objects else "No objects"]))
