"""A line of a form for one field, of one thing or of many that may differ."""

from typing import Any

import numpy as np
from imgui_bundle import imgui

from tilewright.editor.shell import widgets
from tilewright.engine import TilewrightError
from tilewright.engine.world.fields import Field
from tilewright.engine.world.tools.select_fields import Change, Spread

MIXED, NO_CHOICE = "Mixed", -(1 << 40)


def one(owner: str, field: Field, value: Any) -> Any:
    """The new value, once the user has settled on one."""
    widgets.label(field.label)
    name = f"##{owner}{field.name}"
    new: float
    if field.colour:
        new = widgets.settled(name, value, widgets.colour_edit)
    elif field.fraction:
        new = widgets.fraction(name, value)
    elif field.choices:
        new = widgets.choice(name, value, field.choices)
    elif field.bits:
        new = widgets.bit_boxes(name, value, field.bits)
    else:
        new = widgets.number(name, value, field.step)
    return None if new == value else new


def many(owner: str, field: Field, spread: Spread) -> Change | None:
    """A flag changes alone, so that each keeps its other flags."""
    if field.bits:
        return _bits(owner, field, spread)
    new = _mixed(owner, field, spread) if spread.mixed else one(owner, field, spread.lowest)
    return None if new is None else lambda _: np.array(new)


def _mixed(owner: str, field: Field, spread: Spread) -> Any:
    widgets.label(field.label)
    name = f"##{owner}{field.name}"
    if field.choices:
        chosen = widgets.choice(name, NO_CHOICE, {NO_CHOICE: MIXED, **field.choices})
        return None if chosen == NO_CHOICE else chosen
    hint = MIXED if field.colour else f"{MIXED}: {spread.lowest:g} to {spread.highest:g}"
    typed = widgets.settled(name, "", lambda name, text: imgui.input_text_with_hint(name, hint, text)).strip()
    if not typed:
        return None
    try:
        if field.colour:
            return int.from_bytes(bytes.fromhex(typed.removeprefix("#").ljust(8, "F")))
        return float(typed) if field.fraction else int(typed)
    except ValueError:
        wanted = "a colour such as #80C0FF" if field.colour else "a number" if field.fraction else "a whole number"
        raise TilewrightError(f"{field.label} takes {wanted}, not {typed!r:.40}.") from None


def _bits(owner: str, field: Field, spread: Spread) -> Change | None:
    assert field.bits
    widgets.label(field.label)
    mixed = spread.in_any & ~spread.in_all
    new = widgets.bit_boxes(f"##{owner}{field.name}", spread.in_all, field.bits, mixed)
    bit = new ^ spread.in_all
    return (lambda old: old & ~bit | new & bit) if bit else None
