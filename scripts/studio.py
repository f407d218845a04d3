"""A hidden editor on a fresh demo, worked by the tests' window driver, and the pictures that are taken of it."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

from PIL import Image

from tilewright.editor.demo import demo_path
from tilewright.engine.gpu.context import choose_backend

ROOT = Path(__file__).resolve().parent.parent
PICTURES = ROOT / "docs" / "pictures"
MOST_BYTES = 250_000
PATIENCE = 30  # seconds
SCALE = 1.5  # pixels a point, so that text is sharp on dense screens

Editor = Any  # the Driver of tests/support/driver.py, which is not typed


@contextmanager
def editor_on(kind: str, size: tuple[int, int] = (1280, 720), radius: int = 1) -> Iterator[Editor]:
    """The user's own folder is a temporary one, so none of their worlds, settings or plugins can show."""
    choose_backend()
    with (
        TemporaryDirectory() as home,
        mock.patch.dict(os.environ, TILEWRIGHT_HOME=home, TILEWRIGHT_SCALE=str(SCALE)),
        mock.patch.object(sys, "path", [str(ROOT / "tests"), *sys.path]),
    ):
        pixels = [round(side * SCALE) for side in size]
        editor = import_module("support.driver").Driver(demo_path(kind), radius=radius, size=pixels)
        try:
            yield editor
        finally:
            editor.close()


def wait_for(editor: Editor, text: str) -> None:
    """Runs frames until work in the background has put these words on the screen."""
    deadline = time.monotonic() + PATIENCE
    while not editor.shows(text):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{text!r} did not appear.")
        editor.step()


def take(editor: Editor, name: str) -> None:
    """Writes the whole window to docs/pictures/NAME.webp, at the best quality that is small enough."""
    editor.app.notices.clear()
    editor.settle()
    while editor.document.view.thumbnails.wanted:
        editor.step()
    picture = Image.fromarray(editor.screenshot())
    for quality in range(90, 0, -5):
        picture.save(data := BytesIO(), "WEBP", quality=quality, method=6)
        if data.tell() < MOST_BYTES:
            break
    PICTURES.mkdir(exist_ok=True)
    (PICTURES / f"{name}.webp").write_bytes(data.getvalue())
    print(f"{name}.webp: {data.tell() // 1000} KB")
