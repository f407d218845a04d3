"""What a cache holds, listed for searching."""

from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from tilewright.engine.arrays import Array, starts_of
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import NO_ADDITIONS, Additions, Definitions
from tilewright.engine.osrs.groups import Group
from tilewright.engine.osrs.scene.animation.clips import Clips
from tilewright.engine.osrs.scene.categories import named_category, placed_categories
from tilewright.engine.osrs.shapes import SHAPE_NAMES, shapes_of
from tilewright.engine.workers import Workshop
from tilewright.engine.world.sight import Category


@dataclass
class Catalogue:
    ids: Array
    shapes: Array  # a bit for each shape that has a model
    name_numbers: Array
    names: list[str]  # "" for entries without one

    @classmethod
    def of(cls, entries: Iterable[tuple[int, int, str]]) -> Self:
        """From ids, their shapes and their names."""
        numbers: dict[str, int] = {}
        rows = [(id_, shapes, numbers.setdefault(name, len(numbers))) for id_, shapes, name in entries]
        ids, shapes, name_numbers = np.array(rows, np.int32).reshape(-1, 3).T
        return cls(ids, shapes, name_numbers, list(numbers))

    def __post_init__(self) -> None:
        """The names lie end to end, each closed by a line break, which no search can hold."""
        folded = [_folded(name) for name in self.names]
        self._letters = np.frombuffer(b"\n".join([*folded, b""]), np.uint8)
        self._lengths = np.array([len(name) for name in folded], int)
        self._starts = starts_of(self._lengths + 1)

    def search(self, text: str, shape: int | None = None) -> Array:
        """The entries that match every word by name, id or the name of a shape, best first."""
        text = " ".join(text.casefold().split())
        matches = np.ones(len(self.ids), bool) if shape is None else self.shapes >> shape & 1 > 0
        by_name = np.ones(len(self.names), bool)
        by_id = np.zeros(len(self.ids), bool)
        for word in text.split():
            named = self._names_with(_folded(word))
            shapes = sum(1 << number for number, name in enumerate(SHAPE_NAMES) if word in name.casefold())
            is_id = word.lstrip("#").isdecimal() and len(word) < 11
            numbered = self.ids == (int(word.lstrip("#")) if is_id else -1)
            matches &= named.take(self.name_numbers) | (self.shapes & shapes > 0) | numbered
            by_id |= numbered
            by_name &= named
        if text:
            ranks, letters = 4 - by_name.astype(np.uint8), _folded(text)
            leading = self._starting_with(letters, np.flatnonzero(by_name))
            ranks[leading] = 2 - (self._lengths[leading] == len(letters))
        else:
            ranks = (self._lengths == 0).astype(np.uint8)
        found = np.flatnonzero(matches)
        return found[np.argsort(ranks[self.name_numbers[found]] * ~by_id[found], kind="stable")]

    def _names_with(self, word: bytes) -> Array:
        begins = self._letters == word[0]
        for offset, letter in enumerate(word[1:], 1):
            begins[:-offset] &= self._letters[offset:] == letter
            if not begins.any():
                break
        return np.logical_or.reduceat(begins, self._starts)

    def _starting_with(self, text: bytes, names: Array) -> Array:
        for offset, letter in enumerate(text):
            if not len(names := names.compress(self._letters[offset:].take(self._starts.take(names)) == letter)):
                break
        return names


def _folded(text: str) -> bytes:
    return text.casefold().encode(errors="replace")


class ObjectCatalogue(Catalogue):
    named: Array  # the category that each entry's name and actions suggest

    def shapes_as(self, category: int, entries: Array) -> Array:
        """The shapes, as bits, in which these entries belong to a category."""
        return self.shapes[entries] & _category_shapes(category)[self.named[entries]]

    def updated(self, definitions: Definitions, ids: Collection[int]) -> "ObjectCatalogue":
        """With these objects as they are now, which is far quicker than listing all again."""
        fresh, kept = _list_some(definitions, ids), ~np.isin(self.ids, list(ids))
        order = np.argsort(np.concatenate([self.ids[kept], fresh.ids]))

        def joined(old: Array, new: Array) -> Array:
            return np.concatenate([old[kept], new])[order]

        numbers = joined(self.name_numbers, fresh.name_numbers + len(self.names))
        catalogue = ObjectCatalogue(
            joined(self.ids, fresh.ids), joined(self.shapes, fresh.shapes), numbers, self.names + fresh.names
        )
        catalogue.named = joined(self.named, fresh.named)
        return catalogue


@cache
def _category_shapes(category: int) -> Array:
    """By the category that a name suggests."""
    named, shape = np.indices((max(Category) + 1, len(SHAPE_NAMES)))
    return ((placed_categories(named, shape) == category) << shape).sum(1)


class SequenceCatalogue(Catalogue):
    bases: Array  # of each entry, or -1
    by_model: dict[int, int]  # a sequence that the game plays on each model that it animates

    def fitting(self, sequences: Iterable[int], models: Iterable[int]) -> Array | None:
        """Marks the entries that move the same base as these sequences, or as those of these models, if any do."""
        known = list(sequences) or [self.by_model[model] for model in models if model in self.by_model]
        bases = self.bases[np.isin(self.ids, known)]
        return np.isin(self.bases, bases[bases >= 0]) if (bases >= 0).any() else None


def list_objects(cache: Cache, definitions: Definitions) -> ObjectCatalogue:
    """Those that can be placed and seen."""
    return _list_some(definitions, definitions.objects.files)


def _list_some(definitions: Definitions, ids: Iterable[int]) -> ObjectCatalogue:
    looks = {id_: look for id_ in ids if (look := definitions.shown(id_)) and look.models}
    catalogue = ObjectCatalogue.of(
        (
            id_,
            sum(1 << shape for shape in shapes_of(look)),
            _name(definitions.name_of(id_), definitions.object_symbols[id_]),
        )
        for id_, look in looks.items()
    )
    catalogue.named = np.array([named_category(look.name, look.actions) for look in looks.values()], np.uint8)
    return catalogue


def list_all_objects(cache: Cache, definitions: Definitions) -> Catalogue:
    """With those that can be seen only in some of their states."""
    return _list_looks(definitions.objects, definitions.object_symbols)


def list_npcs(cache: Cache, definitions: Definitions) -> Catalogue:
    return _list_looks(definitions.npcs, definitions.npc_symbols)


def _list_looks(group: Group[Any], symbols: Group[str]) -> Catalogue:
    entries = []
    for id_ in group.files:
        if (own := group[id_]) and (own.models or own.states):
            names = (look.name for each in (id_, *own.states) if (look := group[each]) and look.name != "null")
            entries.append((id_, 0, _name(next(names, "null"), symbols[id_])))
    return Catalogue.of(entries)


def list_models(cache: Cache, definitions: Definitions) -> Catalogue:
    """Each is named after the first thing with a name that uses it."""
    names: dict[int, str] = {}
    for group in (definitions.objects, definitions.npcs):
        for id_ in group.files:
            if (look := group[id_]) and look.name != "null":
                for model in look.models:
                    names.setdefault(model, look.name)
    return Catalogue.of((id_, 0, names.get(id_, "")) for id_ in definitions.model_ids())


def list_sequences(cache: Cache, definitions: Definitions) -> SequenceCatalogue:
    """One without a symbol is named after the first thing that uses it."""
    uses: list[tuple[Any, str, int]] = [
        (look, "", look.sequence) for id_ in definitions.objects.files if (look := definitions.objects[id_])
    ]
    npcs = [npc for id_ in definitions.npcs.files if (npc := definitions.npcs[id_])]
    uses += [(npc, ", idle", npc.idle) for npc in npcs] + [(npc, ", walk", npc.walk) for npc in npcs]
    names: dict[int, str] = {}
    by_model: dict[int, int] = {}
    for user, role, sequence in uses:
        for model in user.models if sequence >= 0 else ():
            by_model.setdefault(model, sequence)
        if user.name != "null":
            names.setdefault(sequence, user.name + role)
    ids, clips = list(definitions.sequences.files), Clips(cache, definitions)
    catalogue = SequenceCatalogue.of((id_, 0, definitions.sequence_symbols[id_] or names.get(id_, "")) for id_ in ids)
    catalogue.bases, catalogue.by_model = np.array([clips.base_of(id_) for id_ in ids], int), by_model
    return catalogue


def _name(shown: str, symbol: str | None) -> str:
    return (symbol or "") if shown == "null" else shown


@dataclass
class CatalogueJob:
    folder: Path
    listing: Callable[[Cache, Definitions], Any] = list_objects
    additions: Additions = NO_ADDITIONS

    def __call__(self, workshop: Workshop) -> Any:
        with closing(Cache(self.folder)) as cache:
            definitions = Definitions(cache)
            definitions.take(self.additions)
            return self.listing(cache, definitions)
