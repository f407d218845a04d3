"""Runs checks, and tells the problems that edits caused from those that were there before."""

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.checks.problem import Check, Problem
from tilewright.engine.world.markers.collection import PLACE_IN_AT

if TYPE_CHECKING:
    from tilewright.engine.world.world import World

T = TypeVar("T")
Work: TypeAlias = Generator[None, None, T]  # it pauses at each yield
Progress: TypeAlias = Callable[[Sequence[Index]], Iterable[Index]]


class CheckFailedError(TilewrightError):
    """Its cause is what the check raised."""

    def __init__(self, check: Check, cause: BaseException) -> None:
        super().__init__(f'The check "{check.name}" failed. {type(cause).__name__}: {cause}')
        self.check = check


def finished(work: Work[T]) -> T:
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def cell_of(world: "World", problem: Problem) -> Index:
    """Its place as layers are indexed."""
    a, b, c = world.cell_columns
    return problem.at[PLACE_IN_AT[a]], problem.at[PLACE_IN_AT[b]], problem.at[PLACE_IN_AT[c]]


def checks_for(world: "World", others: Iterable[Check]) -> list[Check]:
    return [*world.checker.checks, *(check for check in others if check.suits(world.kind))]


def look(world: "World", check: Check, box: Box) -> Work[list[Problem]]:
    """The problems of one check that lie in a box."""
    found = []
    try:
        for problem in check.find(world, world.checker.bounds_of(box)) or ():
            if problem is None:
                yield
            elif not isinstance(problem, Problem):
                raise TypeError(f"a check gives Problems, not {problem!r:.60}")
            elif box.holds(cell_of(world, problem)):
                found.append(problem)
    except (Exception, SystemExit) as error:
        raise CheckFailedError(check, error) from error
    return found


def inherited(world: "World", check: Check, key: Index | None) -> Work[Counter[Problem]]:
    """What a check finds in a chunk, or anywhere, without the user's edits."""
    original = world.checker.original(key) if check.inherited else None
    if original is None:
        return Counter()
    yield
    return Counter((yield from look(original, check, box_for(world, key))))


def box_for(world: "World", key: Index | None) -> Box:
    return world.bounds if key is None else Box.of_chunk(key, world.store.shape).overlap(world.bounds)


def beyond(problems: Iterable[Problem], before: Counter[Problem]) -> Iterator[Problem]:
    seen: Counter[Problem] = Counter()
    for problem in problems:
        seen[problem] += 1
        if seen[problem] > before[problem]:
            yield problem


def run_checks(
    world: "World",
    others: Iterable[Check] = (),
    box: Box | None = None,
    *,
    edits_only: bool = False,
    progress: Progress = iter,
) -> list[Problem]:
    """The kind's own checks and these others, on a box or on everything. Errors come first."""
    box = world.bounds if box is None else box
    checks, keys = checks_for(world, others), world.chunk_keys_in(box)
    if edits_only and (edited := world.checker.edited()) is not None:
        keys = sorted(set(keys).intersection(edited))
    problems: list[Problem] = []

    def run(check: Check, key: Index | None) -> None:
        found = finished(look(world, check, box_for(world, key).overlap(box)))
        problems.extend(beyond(found, finished(inherited(world, check, key))) if found and edits_only else found)

    for key in progress(keys):
        for check in checks:
            if check.reach is not None:
                run(check, key)
    for check in checks:
        if check.reach is None:
            run(check, None)
    return sorted(problems, key=attrgetter("order"))
