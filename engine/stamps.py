"""Telling that a file has changed."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

Stamp: TypeAlias = tuple[int, int, int] | None
Seen: TypeAlias = frozenset[tuple[Path, Stamp]]


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def digest_of(data: bytes) -> str:
    """Files of ours hold these, so the hash cannot change."""
    return hashlib.sha256(data).hexdigest()


def changed(seen: Iterable[tuple[Path, Stamp]]) -> list[Path]:
    return sorted({path for path, stamp in seen if stamp_of(path) != stamp})
