"""Names that users choose and mistype."""

import difflib
from collections.abc import Container, Iterable, Sequence


def near_miss(word: str, choices: Iterable[str]) -> str:
    """A question that names the likeliest choice, or nothing."""
    folded = {choice.casefold(): choice for choice in choices}
    near = difflib.get_close_matches(word[:200].casefold(), folded, n=1)
    return f'Did you mean "{folded[near[0]]}"?' if near else ""


def first_few(names: Sequence[object], most: int) -> str:
    """As in "oak, ash and 5 more"."""
    listed = ", ".join(map(str, names[:most]))
    return f"{listed} and {len(names) - most:,} more" if len(names) > most else listed


def unused_name(wanted: str, taken: Container[str]) -> str:
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted[:190]} {number}"
    return name
