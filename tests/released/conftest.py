import gzip
import hashlib
import json
import os
import shutil
import struct
import zlib
from pathlib import Path

import msgspec
import pytest

FRAME = struct.Struct("<QI")


@pytest.fixture
def samples(tmp_path, monkeypatch):
    """A copy of the samples with their placeholders filled in, whose `home` is the user's folder."""
    root = tmp_path.resolve()
    shutil.copytree(Path(__file__).parent / "0.1.0", root, dirs_exist_ok=True)
    monkeypatch.setenv("TILEWRIGHT_HOME", str(root / "home"))
    digests = {
        "MAP": _digest(os.path.normcase(root / "blocks" / "keep.map.json")),
        "CACHE": _digest(os.path.normcase(root / "cache")),
        "PROJECT": _digest(root / "project"),
    }
    for file in list(root.rglob("*.gz")):
        file.with_suffix("").write_bytes(gzip.decompress(file.read_bytes()))
        file.unlink()
    for file in root.rglob("*.json"):
        text = file.read_bytes().replace(b'"ROOT', json.dumps(str(root))[:-1].encode())
        file.write_bytes(text.replace(b"PROJECT", digests["PROJECT"].encode()))
    for file in root.rglob("*.journal"):
        file.write_bytes(_journal_in(root, file.read_bytes()))
    for word, digest in digests.items():
        for file in list(root.glob(f"home/*/{word}*")):
            file.rename(file.with_name(file.name.replace(word, digest)))
    return root


def _digest(path):
    return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]


def _journal_in(root, data):
    def placed(value):
        if isinstance(value, dict):
            return {name: placed(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(placed, value))
        is_path = isinstance(value, bytes) and value.startswith(b"ROOT/")
        return os.fsencode(root / value.removeprefix(b"ROOT/").decode()) if is_path else value

    line, _, rest = data.partition(b"\n")
    frames = [line + b"\n"]
    while rest:
        end = FRAME.size + FRAME.unpack_from(rest)[0]
        frame, rest = msgspec.msgpack.encode(placed(msgspec.msgpack.decode(rest[FRAME.size : end]))), rest[end:]
        frames.append(FRAME.pack(len(frame), zlib.crc32(frame)) + frame)
    return b"".join(frames)
