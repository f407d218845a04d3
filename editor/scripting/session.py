"""The console's Python: it runs entries, each as one undo step, and completes names."""

import ast
import codeop
import linecache
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from io import StringIO
from textwrap import dedent
from types import ModuleType

import numpy as np

from tilewright.editor.app import App
from tilewright.editor.naming import shortened
from tilewright.editor.plugins.faults import summary, their_traceback
from tilewright.editor.scripting.transcript import Transcript
from tilewright.engine.progress import showing_progress

MODULE = "__console__"
POLL = "__poll__"
PATIENCE = 0.1  # seconds between looks at whether the user wants a loop stopped


class Stopped(BaseException):
    """Not an Exception, so that a loop's own handler does not swallow it."""


class Session:
    def __init__(self) -> None:
        self.transcript = Transcript()
        self.stop_wanted: Callable[[], bool] = lambda: False
        self._module = ModuleType(MODULE)
        vars(self._module).update({"np": np, POLL: self._poll})
        self._entries = 0
        self._polled = 0.0

    def run(self, app: App, source: str) -> None:
        source, world = dedent(source).strip(), app.world
        assert world is not None
        self.transcript.echo(source)
        self._polled = time.monotonic()
        name = shortened(" ".join(source.split()), 47)
        try:
            with self._as_terminal(), world.scripted(f"Console: {name}", one_step=True), world.entities.current():
                self._execute(source, self._names(app))
        except (Stopped, KeyboardInterrupt):
            self.transcript.add("Stopped. Its edits were taken back.", "error")
        except SystemExit:
            self.transcript.add("The console stays open. File > Quit ends the editor.", "error")
        except Exception as error:
            told = their_traceback(error)
            is_plain = told.count('  File "') == 1 and "\n" not in source and not isinstance(error, SyntaxError)
            self.transcript.add(summary(error) if is_plain else told, "error")

    def completions(self, app: App, text: str) -> tuple[str, list[str]]:
        """The dotted name with which a text ends, and what it may become."""
        import rlcompleter

        word = re.split(r"[^\w.]", text)[-1]
        completer, found = rlcompleter.Completer(self._names(app)), []
        with suppress(Exception):  # looking at an attribute may run any code
            found = completer.attr_matches(word) if "." in word else completer.global_matches(word) if word else []
        return word, sorted(set(found))

    def _names(self, app: App) -> dict[str, object]:
        sys.modules[MODULE] = self._module  # where dataclasses look for it
        vars(self._module).update(world=app.world, selection=app.selection, app=app)
        return vars(self._module)

    def _execute(self, source: str, names: dict[str, object]) -> None:
        self._entries += 1
        file = f"<entry {self._entries}>"
        linecache.cache[file] = len(source), None, f"{source}\n".splitlines(True), file
        tree = _with_polls(ast.parse(source, file))
        last = tree.body[-1] if tree.body else None
        if isinstance(last, ast.Expr):
            tree.body.pop()
        exec(compile(tree, file, "exec"), names)
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), file, "eval"), names)
            if value is not None:
                names["_"] = value
                with np.printoptions(legacy="1.25"):  # 5, not np.int32(5)
                    self.transcript.add(repr(value), "output")

    def _poll(self) -> bool:
        if time.monotonic() - self._polled > PATIENCE:
            if self.stop_wanted():
                raise Stopped
            self._polled = time.monotonic()
        return True

    @contextmanager
    def _as_terminal(self) -> Iterator[None]:
        """`input()` gets nothing, since it would wait for ever."""
        keyboard, sys.stdin = sys.stdin, StringIO()
        try:
            with redirect_stdout(self.transcript), redirect_stderr(self.transcript), showing_progress():
                yield
        finally:
            sys.stdin = keyboard


def is_unfinished(source: str) -> bool:
    """Whether Enter should start another line. As at Python's own prompt, an empty line ends a block."""
    try:
        with warnings.catch_warnings(action="ignore"):
            if codeop.compile_command(dedent(source), symbol="exec") is None:
                return True
            body = ast.parse(dedent(source)).body
    except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
        return False
    in_block = bool(body) and any(hasattr(body[-1], part) for part in ("body", "cases"))
    return in_block and "\n" in source and bool(source.rpartition("\n")[2].strip())


def _with_polls(tree: ast.Module) -> ast.Module:
    """Each turn of a loop asks whether to stop. There, unlike in a signal, no change of the world is half made."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.While | ast.For | ast.comprehension):
            poll = ast.Call(ast.Name(POLL, ast.Load()), [], [])
            if isinstance(node, ast.comprehension):
                node.ifs.insert(0, poll)
            else:
                node.body.insert(0, ast.Expr(poll))
    return ast.fix_missing_locations(tree)
