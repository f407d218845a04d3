"""Seeded damage to files. TILEWRIGHT_MUTATIONS sets how many rounds each format gets."""

import json
import os
import random
import re
import time
from contextlib import suppress

import psutil

from tilewright.engine import TilewrightError

ODD_WORDS = b"-1 0 1 2 7 1e39 1e999 4294967295 99999999999999999999 nan null true [] {} [[1]] x".split()
ODD_NUMBERS = [-(2**31) - 1, -129, -1, 0, 1, 2, 3, 5, 64, 255, 256, 4096, 32768, 65536, 2**31, 2**32, 2**63, 0.5, 1e30]
ODD_TEXTS = ["", " ", ".", "..", "a\0b", "\ud800", "é\n%s{}", "x" * 300, "#", "AAAA", "#99999"]
MOST_SECONDS, MOST_GROWTH = 20, 1 << 29  # past these, a round has hung or run away


def mutated(data, chance):
    at = chance.randrange(len(data))
    match chance.randrange(5):
        case 0:
            return data[:at]
        case 1:
            return data[:at] + data[at + chance.randint(1, 9) :]
        case 2:
            return data[:at] + chance.choice([b"\xff" * 4, bytes(4), chance.randbytes(1)]) + data[at + 1 :]
        case 3:
            return data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]
    word = chance.choice(list(re.finditer(rb'-?[\d.]+|"[^"]*"|\[[^][]*\]|\w+|$', data)))
    return data[: word.start()] + chance.choice(ODD_WORDS) + data[word.end() :]


def mutated_tree(tree, chance):
    """Mostly keeps a value's type, so that the damage gets past a schema."""
    if isinstance(tree, dict | list) and tree and chance.random() < 0.9:
        key = chance.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
        if (luck := chance.random()) < 0.06:
            del tree[key]
        elif luck < 0.12 and isinstance(tree, list):
            tree.append(tree[key])
        else:
            tree[key] = mutated_tree(tree[key], chance)
        return tree
    if chance.random() < 0.85:
        if isinstance(tree, bool):
            return not tree
        if isinstance(tree, int | float):
            return chance.choice([*ODD_NUMBERS, tree + 1, tree - 1])
        if isinstance(tree, str):
            return chance.choice([*ODD_TEXTS, tree[:-1], tree[1:] + tree[:1]])
        if isinstance(tree, bytes) and tree:
            return mutated(tree, chance)
    return chance.choice([None, [], {}, -1, "x", [[]]])


def damaged(data, chance):
    """JSON usually stays JSON."""
    with suppress(ValueError):
        if chance.random() < 0.8:
            return json.dumps(mutated_tree(json.loads(data), chance)).encode()
    if chance.random() < 0.5:  # at the same length, and near an end, where the headers are
        at = int(len(data) * chance.choice([chance.random() ** 4, 1 - chance.random() ** 4])) % len(data)
        return data[:at] + bytes([chance.choice([0, 1, 127, 128, 255, chance.randrange(256)])]) + data[at + 1 :]
    return mutated(data, chance)


def survives(data, use, rounds, damage=damaged):
    """`use(data)` must work, and with damaged data must work or raise our error. Gives how often it raised."""
    use(data)
    chance, refusals, process = random.Random(len(data)), 0, psutil.Process()
    for number in range(int(os.environ.get("TILEWRIGHT_MUTATIONS", rounds))):
        started, peak, broken = time.process_time(), _peak(process), damage(data, chance)
        try:
            use(broken)
        except TilewrightError:
            refusals += 1
        except Exception as error:
            error.add_note(f"Round {number}: {_around_the_damage(data, broken)}")
            raise
        assert time.process_time() - started < MOST_SECONDS, _around_the_damage(data, broken)
        assert _peak(process) - peak < MOST_GROWTH, _around_the_damage(data, broken)
    return refusals


def file_survives(path, use, rounds, damage=damaged):
    """The same for a file. Its folder is put back before each round."""
    folder = next(parent for parent in path.parents if parent.name != "tilewright-saves" and not parent.name.isdigit())
    files = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}

    def put_back(changed):
        for file in folder.rglob("*"):
            if file not in files and file.is_file():
                file.unlink()
        for file, data in (files | changed).items():
            if not file.exists() or file.read_bytes() != data:
                file.unlink(missing_ok=True)  # some file systems flush a file that is written over
                file.write_bytes(data)

    try:
        return survives(files[path], lambda data: (put_back({path: data}), use()), rounds, damage)
    finally:
        put_back({})


def _peak(process):
    if hasattr(memory := process.memory_info(), "peak_wset"):
        return memory.peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if psutil.MACOS else 1024)


def _around_the_damage(data, broken):
    with suppress(ValueError):
        data = json.dumps(json.loads(data)).encode() if json.loads(broken) else data
    at = next((at for at, (old, new) in enumerate(zip(data, broken, strict=False)) if old != new), len(broken))
    return f"at {at}, {broken[max(at - 60, 0) : at + 60]!r}"
