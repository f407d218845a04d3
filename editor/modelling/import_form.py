"""The choices beside the picture in the import dialog."""

from dataclasses import replace

from imgui_bundle import imgui

from tilewright.editor.modelling.definition_panel import sides_field
from tilewright.editor.shell import widgets
from tilewright.engine.osrs.modelling import AXES, PIVOTS, SHADINGS
from tilewright.engine.osrs.modelling.client import Client
from tilewright.engine.osrs.modelling.converting import Converted
from tilewright.engine.osrs.modelling.fitting import LEAST_FACES, MOST_SCALE, Choices

LABELS = 76.0
LEAST_SCALE = 1e-9


def draw_choices(choices: Choices, client: Client, shown: Converted | None, *, raw: bool) -> Choices:
    """What has been left to the model shows as it came out."""
    choices = _scale(choices, shown)
    up = _one_of("Up axis", ("Y", "Z", "X"), AXES.index(choices.up))
    turns = _one_of("Turn", ("0°", "90°", "180°", "270°"), choices.turns)
    pivot = _one_of("Pivot", ("Base", "Centre", "File's"), PIVOTS.index(choices.pivot or ("origin" if raw else "base")))
    choices = replace(choices, up=AXES[up], turns=turns, pivot=PIVOTS[pivot])

    widgets.label("Footprint", LABELS)
    footprint = choices.footprint or (shown.footprint if shown else (1, 1))
    if (sides := sides_field("##Footprint", footprint)) != footprint:
        choices = replace(choices, footprint=sides)
    imgui.set_item_tooltip("The tiles that it takes up: west to east, and south to north")
    shading = _one_of("Shading", ("File's", "Smooth", "Flat"), SHADINGS.index(choices.shading))
    choices = replace(choices, shading=SHADINGS[shading])
    return choices if raw else _faces(choices, client, shown)


def _one_of(label: str, names: tuple[str, ...], chosen: int) -> int:
    widgets.label(label, LABELS)
    return widgets.segmented(label, names, chosen)


def _scale(choices: Choices, shown: Converted | None) -> Choices:
    widgets.label("Scale", LABELS)
    imgui.set_next_item_width(-46)
    scale = choices.scale or (shown.scale if shown else 1.0)
    changed, dragged = imgui.drag_float("##Scale", scale, scale / 200, format="%.4g")
    imgui.set_item_tooltip("Tiles for each of the file's units. Drag, or double-click to type")
    if changed and dragged > 0:
        choices = replace(choices, scale=min(max(float(f"{dragged:.4g}"), LEAST_SCALE), MOST_SCALE))
    imgui.same_line()
    imgui.begin_disabled(shown is None)
    if imgui.button("Fit", (-1, 0)) and shown:
        footprint = choices.footprint or (1, 1)
        share = max(size / tiles for size, tiles in zip(shown.size, footprint, strict=False)) or 1
        choices = replace(choices, scale=float(f"{shown.scale / share:.4g}"), footprint=footprint)
    imgui.end_disabled()
    imgui.set_item_tooltip("Scale it to fill one tile, or the footprint that you have typed")
    return choices


def _faces(choices: Choices, client: Client, shown: Converted | None) -> Choices:
    widgets.label("Most faces", LABELS)
    most = widgets.number("##Most faces", choices.most_faces or client.most_faces, 500)
    imgui.set_item_tooltip(f"A model with more is simplified. This cache's client takes {client.most_faces:,}")
    choices = replace(choices, most_faces=min(max(most, LEAST_FACES), client.most_faces))
    widgets.label("", LABELS)
    two_sided = bool(shown and shown.two_sided) if choices.two_sided is None else choices.two_sided
    if imgui.checkbox("Show faces from behind", two_sided)[0]:
        choices = replace(choices, two_sided=not two_sided)
    imgui.set_item_tooltip("For leaves and cloth. It takes twice the faces")
    return choices
