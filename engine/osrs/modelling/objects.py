"""Clones and edits object definitions."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from tilewright.engine.arguments import whole_number
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.assets import DEFINITIONS, next_object_id, with_files
from tilewright.engine.osrs.formats.object_edits import ACTIONS, LENGTH, WIDTH, Opcodes
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.formats.payloads import NO_ID
from tilewright.engine.osrs.shapes import GROUND_DECORATION

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

LONGEST_TEXT = MOST_PAIRS = LONGEST_SIDE = 255
# What each stops, as a walk mode and whether it stops projectiles. Only mode 1 makes a ground decoration solid.
COLLISIONS = {"none": (0, False), "walking": (2, False), "all": (2, True)}


class Changes(TypedDict, total=False):
    name: str
    actions: Sequence[str | None]  # by their place in the menu
    size: tuple[int, int]
    recolour: Mapping[int, int] | Iterable[tuple[int, int]]  # the game's colours, replaced in this order
    collision: str
    animation: int | None


def edit_object(world: "OsrsWorld", object_id: int, **changes: Unpack[Changes]) -> None:
    """Changes a definition, and with it every object that is placed from it."""
    world.store.require_transaction()
    object_id, stored = _stored(world, object_id)
    if (data := changed_file(world, stored, changes, f"Object {object_id}")) != stored:
        _hold(world, object_id, data)


def clone_object(world: "OsrsWorld", object_id: int, **changes: Unpack[Changes]) -> int:
    """Adds a copy of a definition, with any changes, and gives its id."""
    world.store.require_transaction()
    object_id, stored = _stored(world, object_id)
    return add_object(world, changed_file(world, stored, changes, f"Object {object_id}"))


def add_object(world: "OsrsWorld", data: bytes) -> int:
    if problem := world.definitions.objects.problem if not world.definitions.objects.files else None:
        raise TilewrightError(f"No object can be added, because the others cannot be read. {problem}")
    if (object_id := next_object_id(world)) >= NO_ID:
        raise TilewrightError(f"{world.path} has used all object ids below {NO_ID:,}. Edit an unused object instead.")
    _hold(world, object_id, data)
    return object_id


def changed_file(world: "OsrsWorld", data: bytes, changes: Changes, title: str) -> bytes:
    """Opcodes are written only for values that differ from those in the file."""
    if unknown := changes.keys() - Changes.__annotations__.keys():
        raise TilewrightError(f"An object has no {min(unknown)}. Use any of: {', '.join(Changes.__annotations__)}.")
    if not changes:
        return data
    definitions = world.definitions
    try:
        opcodes = Opcodes(data, definitions.framing)
    except TilewrightError as error:
        raise TilewrightError(f"{title} cannot be changed: {error}. Start from another object.") from None
    old = definitions.decode_object(definitions.framing.translated(data))
    if "name" in changes and changes["name"] != old.name:
        opcodes.set_name(checked_text("name", changes["name"]))
    if "actions" in changes:
        opcodes.set_actions(_checked_actions(changes["actions"], opcodes.actions))
    if "size" in changes:
        for opcode, new, now in zip(
            (WIDTH, LENGTH), checked_size(changes["size"]), (old.width, old.length), strict=True
        ):
            if new != now:
                opcodes.set_side(opcode, new)
    if "recolour" in changes and (pairs := _checked_pairs(changes["recolour"])) != old.recolour:
        opcodes.set_recolour(pairs)
    if "collision" in changes:
        _set_collision(opcodes, old, changes["collision"])
    if "animation" in changes and (sequence := _sequence(changes["animation"])) != old.sequence:
        if sequence != -1 and (sequence >= NO_ID or sequence not in definitions.sequences.files):
            raise TilewrightError(f"{world.path} has no sequence {sequence}. Choose one that the model viewer lists.")
        opcodes.set_sequence(sequence)
    return bytes(opcodes)


def collision_of(look: ObjectDefinition) -> str:
    if look.walk_mode == 0 or (_is_ground_decoration(look) and look.walk_mode != 1):
        return "none"
    return "all" if look.blocks_projectiles else "walking"


def checked_text(what: str, text: Any) -> str:
    if not isinstance(text, str):
        raise TilewrightError(f"An object's {what} must be text, not {text!r:.40}.")
    text = unicodedata.normalize("NFC", text)
    if len(text) > LONGEST_TEXT:
        raise TilewrightError(f"An object's {what} can have {LONGEST_TEXT} letters, not {len(text):,}. Shorten it.")
    for letter in text:
        if unicodedata.category(letter) == "Cc" or not letter.encode("cp1252", "ignore"):
            raise TilewrightError(
                f"A cache cannot store {letter!r} in an object's {what}. Use Western European letters, on one line."
            )
    return text


def checked_size(size: Any) -> tuple[int, int]:
    sides = [whole_number("An object's size", side) for side in size] if isinstance(size, Iterable) else []
    if len(sides) != 2 or not all(1 <= side <= LONGEST_SIDE for side in sides):
        raise TilewrightError(f"An object's size cannot be {size!r:.40}. Give a width and a length of 1 to 255 tiles.")
    return sides[0], sides[1]


def _stored(world: "OsrsWorld", object_id: int) -> tuple[int, bytes]:
    if (data := world.definitions.object_file(object_id := whole_number("An object's id", object_id))) is None:
        raise TilewrightError(f"{world.path} has no object {object_id}. Use an id from the object browser.")
    return object_id, data


def _hold(world: "OsrsWorld", object_id: int, data: bytes) -> None:
    world.store.set_value(DEFINITIONS, with_files(world.store.values[DEFINITIONS], {object_id: data}))


def _set_collision(opcodes: Opcodes, old: ObjectDefinition, collision: Any) -> None:
    if collision not in tuple(COLLISIONS):
        raise TilewrightError(f"An object's collision cannot be {collision!r}. Use one of: {', '.join(COLLISIONS)}.")
    if collision != collision_of(old):
        walk_mode, blocks_projectiles = COLLISIONS[collision]
        keeps_one = old.walk_mode == 1 or _is_ground_decoration(old)
        opcodes.set_collision(1 if walk_mode and keeps_one else walk_mode, blocks_projectiles)


def _is_ground_decoration(look: ObjectDefinition) -> bool:
    return set(look.shapes or ()) == {GROUND_DECORATION}


def _sequence(animation: int | None) -> int:
    return -1 if animation is None else whole_number("An object's animation", animation)


def _checked_actions(actions: Any, old: Sequence[str]) -> list[str]:
    if isinstance(actions, str) or not isinstance(actions, Sequence) or len(actions) > len(ACTIONS):
        raise TilewrightError(f'An object takes a list of up to {len(ACTIONS)} actions, such as ["Open", "Search"].')
    padded = [*(action or "" for action in actions), *[""] * (len(ACTIONS) - len(actions))]
    return [new if new == now else checked_text("action", new) for new, now in zip(padded, old, strict=True)]


def _checked_pairs(recolour: Any) -> tuple[tuple[int, int], ...]:
    try:
        given = recolour.items() if isinstance(recolour, Mapping) else recolour
        pairs = tuple((whole_number("A colour", old), whole_number("A colour", new)) for old, new in given)
    except (TypeError, ValueError):
        raise TilewrightError("recolour takes pairs of colours, as in {old: new}.") from None
    if len(pairs) > MOST_PAIRS:
        raise TilewrightError(f"An object can replace {MOST_PAIRS} colours, not {len(pairs):,}. Replace fewer.")
    if outside := [colour for pair in pairs for colour in pair if not 0 <= colour <= 0xFFFF]:
        raise TilewrightError(f"{outside[0]} is none of the game's colours, 0 to 65535. Use game_colour(0xRRGGBB).")
    return pairs
