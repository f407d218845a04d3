"""Tells when a frame would look as the last did, so that an idle editor leaves the screen alone."""

import ctypes
import zlib

from imgui_bundle import imgui

from tilewright.systems.view import View


class Stillness:
    def __init__(self) -> None:
        self.expected = False  # whether nothing was happening after the last frame, and no event has come since
        self._last: object = None

    def holds(self, view: View) -> bool:
        """Asked once in each frame, after ImGui has rendered it."""
        before, self._last = self._last, (_checksums(), dict(view.seen)) if self.expected else None
        return before is not None and before == self._last


def _checksums() -> list[int]:
    buffers = (each.vtx_buffer for each in imgui.get_draw_data().cmd_lists)
    return [zlib.crc32(ctypes.string_at(each.data_address(), each.size() * imgui.VERTEX_SIZE)) for each in buffers]
