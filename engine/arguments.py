"""Checks the numbers that scripts and files give, with errors that say what was wanted."""

import operator
from contextlib import suppress
from itertools import islice
from numbers import Real
from typing import Any

from tilewright.engine.errors import TilewrightError

LARGEST = 1e6


def whole_number(what: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TilewrightError(f"{what} must be a whole number, not {value!r:.40}.") from None


def whole_numbers(values: Any, count: int, form: str) -> list[int]:
    """`form` begins the error, as in "A place is (x, y)"."""
    with suppress(TypeError):
        if len(numbers := list(map(operator.index, islice(values, count + 1)))) == count:
            return numbers
    raise TilewrightError(f"{form}, not {values!r:.60}.")


def checked_number(what: str, value: Any, lowest: float = -LARGEST, highest: float = LARGEST) -> float:
    if not isinstance(value, Real) or not lowest <= value <= highest:  # type: ignore[operator]
        raise TilewrightError(f"{what} cannot be {value!r:.40}. Use a number from {lowest:,.10g} to {highest:,.10g}.")
    return float(value)


def checked_pair(what: str, pair: Any, lowest: float = -LARGEST, highest: float = LARGEST) -> tuple[float, float]:
    try:
        one, other = pair
    except (TypeError, ValueError):
        raise TilewrightError(f"{what} is two numbers, not {pair!r:.40}.") from None
    return checked_number(what, one, lowest, highest), checked_number(what, other, lowest, highest)
