"""An object's colours as a user sees them: each of its models' colours, and what that has become."""

from collections.abc import Mapping, Sequence

import numpy as np

from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.osrs.formats.models.model import NO_TEXTURE, Model
from tilewright.engine.osrs.formats.objects import ObjectDefinition

Pairs = Sequence[tuple[int, int]]


def colours_of(definitions: Definitions, look: ObjectDefinition) -> dict[int, int]:
    """The most used first."""
    models = decode_models([definitions.model_file(id_) or b"" for id_ in dict.fromkeys(look.models)])
    used = [model.colours[model.textures == NO_TEXTURE] for model in models if isinstance(model, Model)]
    own, counts = np.unique(np.concatenate([np.empty(0, np.uint16), *used]), return_counts=True)
    shown = (own := own[np.argsort(-counts, kind="stable")]).copy()
    for old, new in look.recolour:
        shown[shown == old] = new
    return dict(zip(own.tolist(), shown.tolist(), strict=True))


def pairs_for(colours: Mapping[int, int], before: Pairs) -> Pairs:
    """The client applies pairs in order, so a colour has to be replaced before another becomes it."""
    waiting = {old: new for old, new in colours.items() if old != new}
    pairs = [pair for pair in before if pair[0] not in colours]  # a 317 cache swaps its textures among these
    while waiting:
        if (old := next((old for old, new in waiting.items() if new not in waiting), None)) is not None:
            pairs.append((old, waiting.pop(old)))
        else:  # they are swapped in a ring, which a detour through an unused colour opens
            old, spare = next(iter(waiting)), min({*range(256, 1 << 16)} - {*colours, *colours.values(), *waiting})
            pairs.append((old, spare))
            waiting[spare] = waiting.pop(old)
    return pairs
