"""`tilewright caches`."""

import json
import signal
import sys
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tilewright.editor.cli.options import FILE, json_option, keys_option, plugin_option, print_warnings, warn_of_plugins
from tilewright.engine.errors import TilewrightError

if TYPE_CHECKING:
    from tilewright.engine.osrs.downloads.progress import Progress
    from tilewright.engine.osrs.downloads.versions import Version

FIELDS = ("id", "source", "revision", "date", "environment", "size", "complete", "unlocked", "url")

archive_option = click.option(
    "--archive",
    "archives",
    metavar="URL",
    multiple=True,
    help="A server to use in place of OpenRS2 and Runestats. May be repeated.",
)


@click.group()
@archive_option
@keys_option
@plugin_option
def caches(archives: tuple[str, ...], keys: Path | None, plugins: tuple[str, ...]) -> None:
    """List and download versions of the game's cache."""


@caches.command("list")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@archive_option
@json_option
@keys_option
@plugin_option
def list_caches(
    words: tuple[str, ...], archives: tuple[str, ...], as_json: bool, keys: Path | None, plugins: tuple[str, ...]
) -> None:
    """List the versions that can be downloaded, newest first. WORDs narrow the list."""
    from multiprocessing.pool import ThreadPool  # unlike an executor's, its threads do not hold up Ctrl+C

    from tilewright.engine.osrs.downloads.servers import list_server
    from tilewright.engine.osrs.downloads.versions import newest_first, recommended

    servers, versions, problems = _servers(archives, plugins), [], []
    with ThreadPool(len(servers)) as pool:
        for answer in [pool.apply_async(list_server, (server,)) for server in servers]:
            try:
                versions += answer.get()
            except TilewrightError as error:
                problems.append(str(error))
    if len(problems) == len(servers):
        raise TilewrightError("\n".join(problems[:2]))
    print_warnings(problems)
    versions = [version for version in newest_first(versions) if version.matches(" ".join(words))]
    best = recommended(versions)
    if as_json:
        listed = [{name: getattr(version, name) for name in FIELDS} for version in versions]
        click.echo(json.dumps({"caches": listed, "recommended": best and best.id, "warnings": problems}))
    else:
        _print_table(versions, best)


@caches.command()
@click.argument("id")
@click.option("-o", "--output", "folder", metavar="DIR", type=FILE, required=True, help="A new or empty folder.")
@archive_option
@json_option
@keys_option
@plugin_option
def download(
    id: str, folder: Path, archives: tuple[str, ...], as_json: bool, keys: Path | None, plugins: tuple[str, ...]
) -> None:
    """Download a cache with its keys, and verify it. ID is from `caches list`, or is `recommended`."""
    from tilewright.engine.osrs.downloads import obtaining
    from tilewright.engine.osrs.downloads.servers import find_version

    version = find_version(id, _servers(archives, plugins))
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it tidies up, as for Ctrl+C
    click.get_current_context().call_on_close(partial(signal.signal, signal.SIGTERM, before))
    with closing(_ProgressLine()) as line:
        warnings = obtaining.download(version, folder, line)
    print_warnings(warnings)
    if as_json:
        click.echo(json.dumps({"id": version.id, "path": str(folder.absolute()), "warnings": warnings}))
    else:
        click.echo(f'{version.title} is downloaded and verified. Open it with: tilewright "{folder}"')


def _servers(archives: Sequence[str], plugins: Sequence[str]) -> list[str]:
    """Shared options count on either side of the command's name."""
    from tilewright.engine.osrs.downloads.servers import chosen_servers

    group = click.get_current_context().parent
    assert group is not None
    warn_of_plugins([*group.params["plugins"], *plugins])
    return chosen_servers([*group.params["archives"], *archives])


def _print_table(versions: Sequence["Version"], best: "Version | None") -> None:
    from tilewright.engine.osrs.downloads.versions import COLUMNS

    if not versions:
        click.echo("No versions were found.")
        return
    rows = [(cells[-1], *cells[:-1]) for cells in (COLUMNS, *(version.cells for version in versions))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    click.echo("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    if best:
        click.echo(f"\nRecommended: {best.title}. Get it with: tilewright caches download {best.id} -o DIR")


class _ProgressLine:
    """One line of standard error. On a terminal it changes; elsewhere it only names each step."""

    def __init__(self) -> None:
        self._shown = ""

    def __call__(self, progress: "Progress") -> None:
        step, fraction, detail = progress
        percent = "" if fraction is None else f"{fraction:.0%}"
        text = f"\r{step} {percent}  {detail}".ljust(60) if sys.stderr.isatty() else f"{step}... "
        if text != self._shown:
            self._shown = text
            click.echo(text, err=True, nl=False)

    def close(self) -> None:
        if self._shown:
            click.echo(err=True)
