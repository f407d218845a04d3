"""One line of progress on standard error, if a person is looking."""

import sys

import click

from tilewright.engine.exchange.jobs import Watcher


class Terminal(Watcher):
    _line = _step = ""

    def progress(self, share: float | None, step: str) -> None:
        self._step = step or self._step
        line = "" if share == 1 else self._step if share is None else f"{self._step} {share:.0%}"
        if line != self._line and sys.stderr.isatty():
            click.echo(f"\r{line:<{len(self._line)}}\r", err=True, nl=False)
        self._line = line
