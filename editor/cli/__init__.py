"""The command line. Exit 0 is success and 2 is bad input. Each command imports what it needs when it runs."""

import gc
import sys
from io import TextIOWrapper

import click

from tilewright.editor.cli.bench import bench
from tilewright.editor.cli.caches import caches
from tilewright.editor.cli.check import check
from tilewright.editor.cli.edit import edit
from tilewright.editor.cli.exchange import export, import_
from tilewright.editor.cli.info import info
from tilewright.editor.cli.merging import diff, merge
from tilewright.editor.cli.new import new
from tilewright.editor.cli.options import VALUE_OPTIONS
from tilewright.editor.cli.projects import build, project
from tilewright.editor.cli.render import render
from tilewright.editor.cli.run import run
from tilewright.editor.cli.saves import compact, restore
from tilewright.editor.cli.ship import ship
from tilewright.engine.errors import TilewrightError

RARE_COLLECTIONS = 10_000  # objects made between two of them; imports make many, and leave no garbage
BAD_INPUT = 2
FAULT = 70  # of Tilewright's own; Python's usual 1 would pass for problems found


class EditorByDefault(click.Group):
    """Runs `edit` when no command is named, and lets shared options stand before the command."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        place = 0
        while place < len(args) and args[place].partition("=")[0] in VALUE_OPTIONS:
            place += 1 if "=" in args[place] else 2
        if place < len(args) and args[place] in self.commands:
            args = [args[place], *args[:place], *args[place + 1 :]]
        elif not args or args[0] not in ("-h", "--help", "--version"):
            args = ["edit", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=EditorByDefault,
    commands=[
        edit,
        new,
        info,
        check,
        render,
        export,
        import_,
        ship,
        project,
        build,
        diff,
        merge,
        restore,
        compact,
        bench,
        run,
        caches,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="tilewright")
def tilewright() -> None:
    """An editor for 3D tile worlds.

    `tilewright [PATH]` opens the editor on a cache, a project or a block map, or on the demo village.
    """


def main(args: list[str] | None = None) -> None:
    gc.set_threshold(RARE_COLLECTIONS)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot hold every name
    try:
        status = tilewright.main(args, "tilewright", standalone_mode=False)
    except (TilewrightError, click.ClickException) as error:
        message = error.format_message() if isinstance(error, click.ClickException) else str(error)
        click.echo(f"tilewright: {message}", err=True)
        status = BAD_INPUT
    except click.Abort:
        status = 130
    except Exception as error:
        from tilewright.editor.error_log import log_error, log_path

        if not log_error(error):
            raise
        click.echo(f"tilewright: Something went wrong: {error!r:.300}. {log_path()} has the details.", err=True)
        status = FAULT
    sys.exit(status)
