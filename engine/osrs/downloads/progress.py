"""How long work says where it is."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias


class Progress(NamedTuple):
    step: str
    fraction: float | None = None  # of this step, where its end is known
    detail: str = ""


Report: TypeAlias = Callable[[Progress], object]


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.{0 if size >= 1e7 else 1}f} MB"
