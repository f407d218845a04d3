import random

import pytest

from tilewright.engine.blocks.tileset import Definition, load_tileset
from tilewright.engine.blocks.tileset.identity import _mark

RED, BLUE = ({"cube": True, "texture": 3, "color": {key: 1}} for key in "rb")


def stored(tiles):
    return [(name, tiles.fingerprint(name)) for name in tiles.names]


def places(old, new):
    """Each tile is asked for alone, as by a map that uses no other."""
    found = [new.match_all([each])[0] for each in stored(old)]
    return [name and new.names.index(name) for name in found]


def test_keys_have_distinct_marks_in_fingerprints():
    keys = Definition.__struct_encode_fields__
    assert len({_mark(key) for key in keys}) == len(keys)


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ([BLUE, RED], [1, 0]),
        ([BLUE], [None, 0]),
        ([BLUE | {"light": 3}], [None, 0]),
        ([BLUE | {"light": 3}, RED | {"light": 3}], [1, 0]),
        ([BLUE, RED | {"color": {"g": 1}}], [1, 0]),
        ([RED | {"texture": 4}, BLUE], [0, 1]),
        ([BLUE, RED | {"texture": 4}], [None, 0]),
        ([BLUE | {"name": "sea"}, RED | {"faces": ["ALL"], "light": 0}], [1, 0]),
        ([RED | {"color": {"g": 1}}, RED | {"light": 1}, BLUE], [1, 2]),
    ],
)
def test_look_alikes(folder, after, expected):
    assert places(folder.tileset(RED, BLUE), folder.tileset(*after)) == expected


def random_tile(chance):
    tile = chance.choice([{"cube": True, "texture": chance.randrange(3)}, {"model": f"{chance.choice('ab')}/m.obj"}])
    return tile | chance.choice([{}, {"color": {"r": chance.choice([0.5, 1])}}]) | chance.choice([{}, {"light": 2}])


@pytest.mark.parametrize("edit", ["add", "remove", "remove and add", "change"])
def test_hand_edits_never_scramble(folder, edit):
    for seed in range(40):
        chance = random.Random(seed)
        pool = list({repr(tile): tile for tile in (random_tile(chance) for _ in range(12))}.values())
        pool = [tile | {"name": f"n{at}"} if chance.random() < 0.2 else tile for at, tile in enumerate(pool)]
        count = len(pool) - 2
        after = dict(enumerate(pool if edit == "add" else pool[:count]))
        target = chance.randrange(count)
        other = {"texture": 9} if "cube" in pool[target] else {"model": "c.obj"}
        if edit == "remove":
            del after[target]
        elif edit == "remove and add":
            after[count] = {key: value for key, value in (after.pop(target) | other).items() if key != "name"}
        elif edit == "change":
            after[target] = after[target] | chance.choice([{"light": 9}, {"color": {"b": 1}}, {"alpha": True}, other])
        order = chance.sample(list(after), len(after))
        if edit == "remove and add" or other.items() <= after.get(target, {}).items():
            # Only its place tells a tile that shows something new from one that was added.
            order.remove(key := count if count in after else target)
            order.insert(target if key == target else (target + 1) % count, key)
        old, new = folder.tileset(*pool[:count]), folder.tileset(*(after[key] for key in order))
        if seed % 2:
            new = load_tileset(new.save(overwrite=True).path)
        assert places(old, new) == [order.index(key) if key in after else None for key in range(count)], seed


def test_edits_in_the_editor_never_scramble(folder):
    for seed in range(40):
        chance = random.Random(seed)
        old = new = folder.tileset(*(RED | {"translucency": at / 10} for at in range(5)))
        names = {name: name for name in old.names}
        for step in range(6):
            name = chance.choice(new.names)
            free = chance.choice([each for each in (*old.names, f"new {step}") if each not in new.names])
            match chance.randrange(4):
                case 0:
                    new = new.with_name(name, free)
                    names = {key: free if value == name else value for key, value in names.items()}
                case 1:
                    new = new.with_moved([name], chance.randrange(5))
                case 2:
                    new = new.with_properties([name], light=step + 1, texture=chance.randrange(5))
                case 3:
                    new = new.with_added([BLUE | {"name": free}], 0)
        for each in (new, load_tileset(new.save(overwrite=True).path)):
            assert each.match_all(stored(old)) == list(names.values()), seed


def test_names_can_be_swapped_and_reused(folder):
    old = folder.tileset({"name": "a", "cube": True}, {"name": "b", "cube": True})
    swapped = old.with_name("a", "c").with_name("b", "a").with_name("c", "b")
    assert swapped.match_all(stored(old)) == ["b", "a"]
    assert old.match_all(stored(swapped)) == ["a", "b"]
    assert old.with_name("a", "c").with_added([{"name": "a", "cube": True}]).match_all(stored(old)[:1]) == ["c"]
    assert old.without(["a"]).match_all(stored(old)) == [None, "b"]


def test_a_name_changed_by_hand_is_followed_by_content(folder):
    old = folder.tileset(RED | {"name": "a"}, BLUE | {"name": "b"})
    assert folder.tileset(BLUE | {"name": "b"}, RED | {"name": "z"}).match_all(stored(old)) == ["z", "b"]


def test_any_fingerprint_is_safe(folder):
    tiles = folder.tileset(RED | {"name": "a"})
    assert [tiles.match_all([("a", each)])[0] for each in ("", "?", ":::", "x:y")] == ["a"] * 4
