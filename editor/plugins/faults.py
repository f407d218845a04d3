"""Tells people about errors in their own code, without the editor's frames in the way."""

import sys
import traceback
from pathlib import Path
from types import FrameType

from tilewright.engine.errors import TilewrightError

LONGEST_MESSAGE = 300
MOST_FRAMES = 30
NOT_THEIRS = {"tilewright", "esper", "click", *sys.stdlib_module_names}


def package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def their_line(error: BaseException) -> traceback.FrameSummary | None:
    """The last line of the code that the editor called, rather than of a library that this called in turn."""
    frames = [pair for pair in traceback.walk_tb(error.__traceback__) if package_of(pair[0]) not in NOT_THEIRS]
    own = [pair for pair in frames if package_of(pair[0]) == package_of(frames[0][0])]
    return traceback.StackSummary.extract(iter(own[-1:]))[0] if own else None


def summary(error: BaseException) -> str:
    """What went wrong, on one line."""
    text = " ".join(str(error).split())
    if isinstance(error, TilewrightError):
        return text
    text = text if len(text) <= LONGEST_MESSAGE else f"{text[:LONGEST_MESSAGE]}..."
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def describe(error: BaseException) -> str:
    line = their_line(error)
    return summary(error) + (f" ({line.filename}, line {line.lineno})" if line else "")


def their_traceback(error: BaseException) -> str:
    """As Python prints it, from their first frame on. A refusal ends at their last, since it explains itself."""
    report = traceback.TracebackException.from_exception(error)
    packages = [package_of(frame) for frame, _ in traceback.walk_tb(error.__traceback__)]
    theirs = [place for place, package in enumerate(packages) if package not in NOT_THEIRS]
    refused = isinstance(error, TilewrightError)
    stack = report.stack[theirs[0] : theirs[-1] + 1 if refused else None] if theirs else []
    report.stack = traceback.StackSummary.from_list(stack[-MOST_FRAMES:])
    text = "".join(report.format(chain=not refused)).rstrip()
    return text.replace(f"{TilewrightError.__module__}.", "")


def files_in(error: BaseException) -> list[Path]:
    """Their files in which the cure may lie."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__) if package_of(frame) not in NOT_THEIRS]
    unparsed = [error.filename] if isinstance(error, SyntaxError) and error.filename else []
    return [Path(name) for name in (*(frame.f_code.co_filename for frame in frames), *unparsed)]
