"""Names for tiles that have none, and finding a map's tiles again in a tile set that has been edited.

A named tile is known by its id. An unnamed one is known by its content and by how that differs from its family:
the tiles that show the same model or texture. So an edited tile can be told from a look-alike that was always there.
"""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from pathlib import PureWindowsPath
from typing import TypeAlias

import msgspec
from msgspec.structs import astuple, replace

from tilewright.engine.blocks.tileset.schema import Definition
from tilewright.engine.models import MODEL_SUFFIXES

# One for each key that is set: three characters that stand for the key, then five for its value.
Traits: TypeAlias = frozenset[str]
_SUBJECT_KEYS = ("model", "models", "texture", "textures", "color")
_SUFFIXES = (*MODEL_SUFFIXES, ".tilemesh", ".json")


def file_stem(name: str) -> str:
    """`wall` for `glb/wall.gltf.glb`."""
    stem = PureWindowsPath(PureWindowsPath(name).stem)
    text = stem.stem if stem.suffix.lower() in _SUFFIXES else stem.name
    return "".join(filter(str.isprintable, text))[:180].strip() or "tile"


def subject(tile: Definition) -> str:
    """A name for what the tile shows."""
    if not tile.cube:
        return file_stem(tile.model or (tile.models[0].submodel if tile.models else tile.tilemesh) or "")
    texture = tile.textures.top if tile.textures else tile.texture
    if isinstance(texture, str):
        return file_stem(texture)
    if not texture and tile.color:
        return "cube " + bytes(round(share * 255) for share in astuple(tile.color)[:3]).hex()
    return "cube" if texture is None else f"cube {texture}"


def id_of(tile: Definition) -> str:
    return tile.id or tile.name


class Matcher:
    def __init__(self, tiles: Sequence[Definition], unnamed: Collection[str]) -> None:
        self._tiles, self._unnamed = {tile.name: tile for tile in tiles}, unnamed
        self._traits = {tile.name: _traits(tile) for tile in tiles}
        self._places = {tile.name: place for place, tile in enumerate(tiles)}
        self._families: dict[str, list[str]] = defaultdict(list)
        self._ids: dict[str, list[str]] = defaultdict(list)
        self._cousins: dict[Traits, list[str]] = defaultdict(list)
        for tile in tiles:
            self._families[_digest(subject(tile), 8)].append(tile.name)
            self._cousins[_apart_from_subject(self._traits[tile.name])].append(tile.name)
            if tile.name not in unnamed:
                self._ids[_digest(id_of(tile), 12)].append(tile.name)
        self._sums = {rest: sum(map(self._checksum, names)) for rest, names in self._cousins.items()}

    def fingerprint(self, name: str) -> str:
        tile, traits = self._tiles[name], self._traits[name]
        if name not in self._unnamed:
            return f"{_digest(id_of(tile), 12)}:{_text(traits)}"
        family = _digest(subject(tile), 8)
        members = ",".join(
            "*" if each == name else _text(self._traits[each] ^ traits) for each in self._families[family]
        )
        return f"{family}:{_text(traits)}:{members}:{self._setting(name)}"

    def match_all(self, stored: Sequence[tuple[str, str]]) -> list[str | None]:
        """Where several would get the same tile, the surest does."""
        found = [self._match(*each) for each in stored]
        winners = {found[place][0]: place for place in sorted(range(len(found)), key=lambda at: (-found[at][1], -at))}
        return [name if winners[name] == place else None for place, (name, _) in enumerate(found)]

    def _match(self, name: str, fingerprint: str) -> tuple[str | None, int]:
        """The tile's name now, and how doubtful that is."""
        match fingerprint.split(":"):
            case [identity, text]:
                return self._match_named(name, identity, _parsed(text))
            case [family, text, members, cousins] if "*" in members.split(","):
                return self._match_unnamed(name, family, _parsed(text), members.split(","), cousins)
        return (name if name in self._tiles else next(iter(self._ids.get(_digest(name, 12), ())), None)), 1

    def _match_named(self, name: str, identity: str, traits: Traits) -> tuple[str | None, int]:
        # Two tiles share an id when an entry was copied by hand.
        if holders := self._ids.get(identity):
            if name in holders and self._tiles[name].id:
                return name, 0
            return min(holders, key=lambda each: (_distance(traits, self._traits[each]), each != name)), 0
        cousins = self._cousins.get(_apart_from_subject(traits), [])
        if equal := [each for each in cousins if self._traits[each] == traits]:
            return (name if name in equal else equal[0]), 2
        return (name if name in self._tiles and not self._tiles[name].id else None), 2

    def _match_unnamed(
        self, name: str, family: str, traits: Traits, members: list[str], cousins: str
    ) -> tuple[str | None, int]:
        place, now = members.index("*"), self._families.get(family, [])
        lost = {at: traits if each == "*" else traits ^ _parsed(each) for at, each in enumerate(members)}
        free = dict(enumerate(now))
        # Unchanged ones first. Of equal twins, each prefers the one in its own place.
        for at in [at for at in lost if at in free and self._traits[free[at]] == lost[at]]:
            if at == place:
                return free[at], 0
            del lost[at], free[at]
        equal = defaultdict(list)
        for to in reversed(free):
            equal[self._traits[free[to]]].append(to)
        for at in list(lost):
            if waiting := equal[lost[at]]:
                if at == place:
                    return free[waiting[-1]], 0
                del lost[at], free[waiting.pop()]
        # Editing or saving in the editor pins the name that the tile had.
        for each in self._ids.get(_digest(name, 12), ()):
            if each in free.values() or each not in now:
                return each, 1
        left = [each for each in free.values() if self._may_be_edited(each)]
        twins = (each for each in now if self._traits[each] == traits)
        return self._edited(place, lost, left) or next(twins, None) or self._with_new_subject(traits, cousins, now), 2

    def _may_be_edited(self, name: str) -> bool:
        """One that was given a name of its own is taken for a new tile."""
        return name in self._unnamed or id_of(self._tiles[name]).startswith(subject(self._tiles[name]))

    def _edited(self, place: int, lost: dict[int, Traits], free: list[str]) -> str | None:
        """Pairs those that are nearest to each other, then the rest by order if they are as many."""
        while free:
            far = {(at, each): _distance(lost[at], self._traits[each]) for at in lost for each in free}
            least = min(far.values())
            pairs = [pair for pair, distance in far.items() if distance == least]
            claims = Counter(end for pair in pairs for end in pair)
            sure = [(at, each) for at, each in pairs if claims[at] == claims[each] == 1]
            if not sure:
                return free[list(lost).index(place)] if len(lost) == len(free) else None
            for at, each in sure:
                if at == place:
                    return each
                del lost[at]
                free.remove(each)
        return None

    def _with_new_subject(self, traits: Traits, cousins: str, family: list[str]) -> str | None:
        """A new tile in its place that differs only in what it shows. Elsewhere, it may just have been added."""
        alike = self._cousins.get(_apart_from_subject(traits), [])
        new = (each for each in alike if each not in family and self._setting(each) == cousins)
        return next(
            (each for each in new if self._may_be_edited(each) and _one_key_apart(traits, self._traits[each])), None
        )

    def _setting(self, name: str) -> str:
        """Stands for its place, and for the other tiles that differ from it only in what they show."""
        others = self._sums[_apart_from_subject(self._traits[name])] - self._checksum(name)
        return f"{(others + self._places[name]) % (1 << 32):x}"

    def _checksum(self, name: str) -> int:
        return int(_digest(_text(self._traits[name]), 8), 16)


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:length]


def _traits(tile: Definition) -> Traits:
    keys = msgspec.to_builtins(replace(tile, name="", id=""))
    return frozenset(_mark(key) + _digest(json.dumps(value), 5) for key, value in keys.items())


def _text(traits: Traits) -> str:
    return "".join(sorted(traits))


def _parsed(text: str) -> Traits:
    return frozenset(text[at : at + 8] for at in range(0, len(text), 8))


@cache
def _mark(key: str) -> str:
    return _digest(f"key {key}", 3)


@cache
def _subject_keys() -> frozenset[str]:
    return frozenset(map(_mark, _SUBJECT_KEYS))


def _apart_from_subject(traits: Traits) -> Traits:
    return frozenset(trait for trait in traits if trait[:3] not in _subject_keys())


def _one_key_apart(first: Traits, second: Traits) -> bool:
    return len({trait[:3] for trait in first ^ second}) == 1


@lru_cache(maxsize=1 << 16)
def _distance(first: Traits, second: Traits) -> int:
    """A change of looks counts for more than a change of behaviour."""
    return sum(3 if key in _subject_keys() else 2 for key in {trait[:3] for trait in first ^ second})
