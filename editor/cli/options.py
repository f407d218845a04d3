"""The options and output that commands share."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from tilewright.editor.app import App

VALUE_OPTIONS = ("--keys", "--plugin", "--at", "--radius", "--archive")
LARGEST_RADIUS = 15
FILE = click.Path(path_type=Path)


class Numbers(click.ParamType[tuple[float, ...]]):
    """A few numbers with a separator between them."""

    def __init__(self, name: str, kind: Callable[[str], float], counts: tuple[int, ...], separator: str = ",") -> None:
        self.name = name
        self._kind, self._counts, self._separator = kind, counts, separator

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[float, ...]:
        try:
            numbers = tuple(map(self._kind, value.lower().split(self._separator)))
            if len(numbers) in self._counts and all(math.fabs(number) < 1e9 for number in numbers):
                return numbers
        except (ValueError, OverflowError):
            pass
        self.fail(f"{value!r} is not {self.name}.", param, ctx)


IDS = ("object", "model", "south_west")  # figures that are typed back in, so they get no commas
PLACE = Numbers("REGION or X,Y", int, (1, 2))

keys_option = click.option("--keys", type=FILE, help="The XTEA key file, if it is not in or beside the cache.")
plugin_option = click.option("--plugin", "plugins", multiple=True, help="A plugin's file or module. May be repeated.")
at_option = click.option("--at", type=PLACE, metavar="REGION|X,Y", help="A region id, or a world tile in it.")
radius_option = click.option("--radius", type=click.IntRange(0, LARGEST_RADIUS), help="Regions on each side: 2 is 5x5.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def world_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return at_option(radius_option(keys_option(plugin_option(command))))


def usual_radius(at: object, radius: int | None) -> int:
    """`--at` alone means that one region. With neither, the middle of the world and what is around it."""
    return radius if radius is not None else 0 if at else 1


def print_figures(figures: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(figures))
        return
    for name, value in figures.items():
        if not isinstance(value, list):
            is_count = isinstance(value, int) and name not in IDS
            click.echo(f"{name:<18} {value:,}" if is_count else f"{name:<18} {value}")


def print_warnings(warnings: Iterable[str], most: int = 5) -> None:
    warnings = list(warnings)
    for warning in warnings[:most]:
        click.echo(f"warning: {warning}", err=True)
    if len(warnings) > most:
        click.echo(f"warning: and {len(warnings) - most} more like these.", err=True)


def warn_of_plugins(named: Sequence[str]) -> None:
    from tilewright.editor.plugins.windowless import try_plugins

    print_warnings(try_plugins(named))


@contextmanager
def with_plugins(named: Sequence[str]) -> Iterator["App"]:
    from tilewright.editor.plugins.windowless import plugin_app

    with plugin_app(named) as app:
        print_warnings(notice.text for notice in app.notices)
        yield app
