"""A plugin's format that fails is bad input, and is named."""

from collections.abc import Iterator
from contextlib import contextmanager

from tilewright.editor.plugins.faults import describe
from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.builtin import FORMATS
from tilewright.engine.exchange.format import Format


@contextmanager
def blaming_format(format: Format) -> Iterator[None]:
    try:
        yield
    except TilewrightError:
        raise
    except (Exception, SystemExit) as error:
        if format in FORMATS:
            raise
        raise TilewrightError(f"The format {format.name} failed. {describe(error)}") from error
