"""The scatter tool's part of the tool bar."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.document import Document
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tools.brushing import seed_field
from tilewright.editor.tools.progress import edit_in_steps
from tilewright.editor.tools.scatter import sets
from tilewright.engine.arrays import Array
from tilewright.engine.world.area import Area
from tilewright.engine.world.tools.scatter import MOST_SPACING, Recipe, scattering

if TYPE_CHECKING:
    from tilewright.editor.tools.scatter.tool import Scatter

EDIT_NAMES = {False: "Scatter", True: "Erase scattered"}
NAME_WIDTH = 170


def draw(app: App, tool: "Scatter") -> None:
    document, recipe = app.document, sets.recipe_in(app.document)
    tool.erasing = bool(widgets.segmented("way", ["Add", "Erase"], tool.erasing))
    tool.size_options()
    recipe.density = widgets.bar_slider("Density", recipe.density * 100, 1, 100, "%.0f%%") / 100
    plot, done = sets.plot_in(document), list[Array]()

    def steps(tiles: Area) -> Iterator[float]:
        return scattering(plot, recipe, tiles, done, erase=tool.erasing)

    if tiles := tool.selection_button(app, plot.relief, (repr(recipe), tool.erasing), steps):

        def finished() -> None:
            tell(app, sum(map(len, done)), erased=tool.erasing)
            if obstacle := plot.obstacle(tiles.box):
                app.notify(obstacle, "warning")

        edit_in_steps(app, EDIT_NAMES[tool.erasing], steps(tiles), finished)
    imgui.same_line()
    with widgets.popover("Scatter set", f"{icons.ICON_FA_LIST}  Set of {len(recipe.weights)}") as is_open:
        if is_open:
            _set(app, recipe)
            _rules(tool, recipe)


def tell(app: App, count: int, *, erased: bool, always: bool = True) -> None:
    if count and always:
        app.notify(f"{'Erased' if erased else 'Scattered'} {count:,}.")
    elif not count and erased:
        app.notify("Nothing from the set stands there.")
    elif not count:
        text = "No room: scatter keeps off water, roads, slopes and what is there. {Turn} tries other places."
        app.notify(spelled(app, text))


def _set(app: App, recipe: Recipe) -> None:
    document = app.document
    for thing, weight in list(recipe.weights.items()):
        imgui.push_id(thing)
        if widgets.icon_button(icons.ICON_FA_XMARK, f"Take {thing} out"):
            del recipe.weights[thing]
        imgui.same_line()
        widgets.bar_text(widgets.printable(document.world.name_of(thing))[:16])
        imgui.same_line()
        widgets.bar_text(str(thing), theme.FAINT)
        imgui.same_line(NAME_WIDTH + 30)
        imgui.set_next_item_width(-1)
        weight = widgets.slider("##Weight", weight, 0, 10, "weight %.0f")
        if thing in recipe.weights:
            recipe.weights[thing] = weight
        imgui.pop_id()
    imgui.begin_disabled(sets.in_hand(document) is None)
    pressed = widgets.button("Add in hand")
    imgui.end_disabled()
    if pressed:
        sets.add_in_hand(document)
    _source(app, recipe, "Selected", sets.selected, "Select scenery, or tiles with something on them, first.")
    _source(app, recipe, "Nearby", sets.nearby, "This world has no trees. Add what is in hand instead.")
    imgui.same_line()
    if widgets.button("Clear"):
        recipe.weights = {}


def _source(app: App, recipe: Recipe, label: str, find: Callable[[Document], dict[int, float]], remedy: str) -> None:
    imgui.same_line()
    if widgets.button(label):
        if weights := find(app.document):
            recipe.weights = weights
        else:
            app.notify(remedy)
    imgui.set_item_tooltip(f"Replaces the set with what is {label.lower()}")


def _rules(tool: "Scatter", recipe: Recipe) -> None:
    imgui.separator()
    recipe.spacing = round(widgets.form_slider("Spacing", recipe.spacing, 0, MOST_SPACING, "%.0f"))
    recipe.steepest = widgets.form_slider("Steepest", recipe.steepest, 0, 90, "%.0f°")
    recipe.seed = seed_field(recipe.seed)
    recipe.turns = imgui.checkbox("Random turns", recipe.turns)[1]
    recipe.on_roads = imgui.checkbox("Also on roads and indoors", recipe.on_roads)[1]
    tool.in_selection = imgui.checkbox("Only in the selection", tool.in_selection)[1]
