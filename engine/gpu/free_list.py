"""Hands out ranges of a buffer and takes them back."""

from bisect import bisect


class FreeList:
    """First fit, with neighbours merged. Any part of a range may be given back on its own."""

    def __init__(self, start: int = 0) -> None:
        self.end = start  # nothing at or after this is in use
        self._gaps: list[tuple[int, int]] = []

    def take(self, count: int) -> int:
        for place, (start, end) in enumerate(self._gaps):
            if end - start >= count:
                self._gaps[place : place + 1] = [(start + count, end)] if end - start > count else []
                return start
        self.end += count
        return self.end - count

    def give_back(self, start: int, count: int) -> None:
        if not count:
            return
        end, place = start + count, bisect(self._gaps, (start,))
        if place < len(self._gaps) and self._gaps[place][0] == end:
            end = self._gaps.pop(place)[1]
        if place and self._gaps[place - 1][1] == start:
            place -= 1
            start = self._gaps.pop(place)[0]
        if end == self.end:
            self.end = start
        else:
            self._gaps.insert(place, (start, end))
