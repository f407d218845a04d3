"""Object definitions: what a placed object looks like and how it collides."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from struct import Struct, unpack_from

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.formats import payloads
from tilewright.engine.osrs.formats.binary import pack, pack_text
from tilewright.engine.osrs.formats.opcodes import (
    Fields,
    Handler,
    Table,
    constants,
    likeliest_layout,
    number,
    read_fields,
    read_text,
    skip,
    skip_list,
)
from tilewright.engine.osrs.formats.payloads import NO_ID

_ACTION_OPCODES = range(30, 35)
_CONTRAST_STEP = 25
_SCENERY_SHAPE = 10
_LOOPED_SOUND, _RANDOM_SOUNDS = 78, 79


@dataclass(slots=True)
class ObjectDefinition:
    name: str = "null"
    models: tuple[int, ...] = ()
    shapes: tuple[int, ...] | None = None  # the shape of each model; None when they merge into one ordinary object
    width: int = 1
    length: int = 1
    walk_mode: int = 2
    blocks_projectiles: bool = True
    follow_ground: int = -1  # -1 no, 0 wholly, otherwise up to this many 256ths of the model's height
    shares_light: bool = False
    sequence: int = -1
    wall_thickness: int = 16
    ambient: int = 0
    contrast: int = 0
    actions: tuple[str, ...] = ()
    recolour: tuple[tuple[int, int], ...] = ()
    retexture: tuple[tuple[int, int], ...] = ()
    mirror: bool = False
    casts_shadow: bool = True
    scale: tuple[int, int, int] = (128, 128, 128)
    offset: tuple[int, int, int] = (0, 0, 0)
    varbit: int = -1
    varp: int = -1
    states: tuple[int, ...] = ()  # an object id or -1 for each value of the variable, then the fallback
    random_start: bool = True
    map_scene: int = -1  # a frame of the sprite `mapscene`
    map_icon: int = -1  # a frame of the sprite `mapfunction`
    map_element: int = -1  # takes the place of `map_icon` in later revisions
    interactive: bool | None = None  # None leaves it to `is_interactive`
    complete: bool = True  # False when the file did not read cleanly to its last byte

    @property
    def is_interactive(self) -> bool:
        if self.interactive is not None:
            return self.interactive
        return bool(self.actions) or (bool(self.models) and (not self.shapes or self.shapes[0] == _SCENERY_SHAPE))


_DEFAULT = ObjectDefinition()


def decode_object(data: bytes, long_sounds: bool = False) -> ObjectDefinition:
    """Never raises: a file that cannot be read to its end gives what came before the trouble."""
    fields, complete = read_fields(data, _LONG_SOUNDS_TABLE if long_sounds else _TABLE)
    if "actions" in fields:
        fields["actions"] = tuple(filter(None, fields["actions"]))
    if fields.pop("ignored_by_routes", False):
        fields.update(walk_mode=0, blocks_projectiles=False)
    return ObjectDefinition(complete=complete, **fields)


def has_long_sounds(files: Mapping[int, bytes]) -> bool:
    """Whether these definitions have the sound opcodes of revision 220 and later."""
    return likeliest_layout(files.values(), LAYOUTS, (_LOOPED_SOUND, _RANDOM_SOUNDS)) == 1


def encode_object(definition: ObjectDefinition) -> bytes:
    """Writes only what ObjectDefinition holds. In the format, walk mode 0 always lets projectiles pass."""
    if not definition.complete:
        raise TilewrightError("a partly read object definition cannot be written")
    parts = chain(_model_parts(definition), _text_parts(definition), _value_parts(definition), _list_parts(definition))
    return b"".join(parts) + b"\0"


def _action(slot: int) -> Handler:
    def handle(fields: Fields, data: bytes, at: int) -> int:
        text, at = read_text(data, at)
        fields.setdefault("actions", [""] * len(_ACTION_OPCODES))[slot] = "" if text.lower() == "hidden" else text
        return at

    return handle


def _models(id_layout: str, with_shapes: bool) -> Handler:
    item = id_layout + "B" * with_shapes
    item_size = Struct(">" + item).size

    def handle(fields: Fields, data: bytes, at: int) -> int:
        count = data[at]
        values = unpack_from(">" + item * count, data, at + 1)
        # A second list is for the low-detail mode of early clients.
        if count and "models" not in fields:
            fields["models"], fields["shapes"] = (values[::2], values[1::2]) if with_shapes else (values, None)
        return at + 1 + count * item_size

    return handle


def _component(name: str, axis: int, layout: str) -> Handler:
    default = getattr(_DEFAULT, name)
    unpack = Struct(">" + layout).unpack_from

    def handle(fields: Fields, data: bytes, at: int) -> int:
        vector = fields.get(name, default)
        fields[name] = vector[:axis] + unpack(data, at) + vector[axis + 1 :]
        return at + 2

    return handle


_TABLE: Table = {
    1: _models("H", with_shapes=True),
    2: payloads.text("name"),
    5: _models("H", with_shapes=False),
    6: _models("i", with_shapes=True),
    7: _models("i", with_shapes=False),
    14: number("width", "B"),
    15: number("length", "B"),
    17: constants(walk_mode=0, blocks_projectiles=False),
    18: constants(blocks_projectiles=False),
    19: number("interactive", "?"),
    21: constants(follow_ground=0),
    22: constants(shares_light=True),
    24: payloads.optional_id("sequence"),
    27: constants(walk_mode=1),
    28: number("wall_thickness", "B"),
    29: number("ambient", "b"),
    **{opcode: _action(slot) for slot, opcode in enumerate(_ACTION_OPCODES)},
    39: number("contrast", "b", _CONTRAST_STEP),
    40: payloads.replacements("recolour"),
    41: payloads.replacements("retexture"),
    60: number("map_icon", "H"),
    62: constants(mirror=True),
    64: constants(casts_shadow=False),
    **{65 + axis: _component("scale", axis, "H") for axis in range(3)},
    68: number("map_scene", "H"),
    **{70 + axis: _component("offset", axis, "h") for axis in range(3)},
    74: constants(ignored_by_routes=True),
    77: payloads.state_list(with_fallback=False),
    81: number("follow_ground", "B"),
    82: number("map_element", "H"),
    89: constants(random_start=False),
    92: payloads.state_list(with_fallback=True),
    # The rest concern sound, menus, the world map and culling.
    **dict.fromkeys((23, 73, 90, 94), skip(0)),
    **dict.fromkeys((69, 75, 91, 95, 96), skip(1)),
    61: skip(2),
    _LOOPED_SOUND: skip(3),
    _RANDOM_SOUNDS: skip_list(2, after=5),
    93: payloads.skip_fade,
    100: payloads.skip_sub_action,
    101: payloads.skip_conditional_action,
    102: payloads.skip_conditional_sub_action,
    249: payloads.skip_params,
}
_LONG_SOUNDS_TABLE: Table = {**_TABLE, _LOOPED_SOUND: skip(4), _RANDOM_SOUNDS: skip_list(2, after=6)}
LAYOUTS = _TABLE, _LONG_SOUNDS_TABLE


def _pack_ids(*ids: int) -> bytes:
    if NO_ID in ids:
        raise TilewrightError(f"the id {NO_ID} cannot be stored, because it stands for none")
    return pack(f"{len(ids)}H", *(NO_ID if value == -1 else value for value in ids))


def _model_parts(definition: ObjectDefinition) -> Iterator[bytes]:
    models, shapes = definition.models, definition.shapes
    if shapes is not None and len(shapes) != len(models):
        raise TilewrightError("an object with a list of shapes needs one model for each")
    if not models:
        return
    shaped_opcode, merged_opcode, layout = (6, 7, "i") if max(models) > 0xFFFF else (1, 5, "H")
    if shapes is None:
        yield pack("BB" + layout * len(models), merged_opcode, len(models), *models)
    else:
        yield pack("BB", shaped_opcode, len(models))
        yield from (pack(layout + "B", model, shape) for model, shape in zip(models, shapes, strict=True))


def _text_parts(definition: ObjectDefinition) -> Iterator[bytes]:
    if len(definition.actions) > len(_ACTION_OPCODES):
        raise TilewrightError(f"an object has at most {len(_ACTION_OPCODES)} actions")
    if definition.name != _DEFAULT.name:
        yield b"\2" + pack_text(definition.name)
    for opcode, action in zip(_ACTION_OPCODES, definition.actions, strict=False):
        yield bytes([opcode]) + pack_text(action)


def _value_parts(definition: ObjectDefinition) -> Iterator[bytes]:
    if definition.contrast % _CONTRAST_STEP:
        raise TilewrightError(f"an object's contrast must be a multiple of {_CONTRAST_STEP}")
    if definition.walk_mode not in (0, 1, 2):
        raise TilewrightError("an object's walk mode must be 0, 1 or 2")
    switches = {
        17: definition.walk_mode == 0,
        18: definition.walk_mode != 0 and not definition.blocks_projectiles,
        21: definition.follow_ground == 0,
        22: definition.shares_light,
        27: definition.walk_mode == 1,
        62: definition.mirror,
        64: not definition.casts_shadow,
        89: not definition.random_start,
    }
    yield bytes(opcode for opcode, is_set in switches.items() if is_set)
    numbers = [
        (14, "B", definition.width, _DEFAULT.width),
        (15, "B", definition.length, _DEFAULT.length),
        (28, "B", definition.wall_thickness, _DEFAULT.wall_thickness),
        (29, "b", definition.ambient, _DEFAULT.ambient),
        (39, "b", definition.contrast // _CONTRAST_STEP, _DEFAULT.contrast),
        (60, "H", definition.map_icon, _DEFAULT.map_icon),
        (68, "H", definition.map_scene, _DEFAULT.map_scene),
        (82, "H", definition.map_element, _DEFAULT.map_element),
        *((65 + axis, "H", definition.scale[axis], _DEFAULT.scale[axis]) for axis in range(3)),
        *((70 + axis, "h", definition.offset[axis], _DEFAULT.offset[axis]) for axis in range(3)),
    ]
    yield from (pack("B" + layout, opcode, value) for opcode, layout, value, default in numbers if value != default)
    if definition.interactive is not None:
        yield pack("BB", 19, definition.interactive)
    if definition.follow_ground not in (-1, 0):
        yield pack("BB", 81, definition.follow_ground)
    if definition.sequence != -1:
        yield bytes([24]) + _pack_ids(definition.sequence)


def _list_parts(definition: ObjectDefinition) -> Iterator[bytes]:
    for opcode, pairs in ((40, definition.recolour), (41, definition.retexture)):
        if pairs:
            yield pack("BB" + "HH" * len(pairs), opcode, len(pairs), *chain.from_iterable(pairs))
    if definition.states:
        *states, fallback = definition.states
        if not states:
            raise TilewrightError("an object's states must hold at least one id before the fallback")
        variables = _pack_ids(definition.varbit, definition.varp)
        yield bytes([77]) + variables if fallback == -1 else bytes([92]) + variables + _pack_ids(fallback)
        yield pack("B", len(states) - 1) + _pack_ids(*states)
