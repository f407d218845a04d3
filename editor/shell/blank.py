"""ImGui ends the process when it is called outside a frame, so plugins' code is always given one."""

from collections.abc import Iterator
from contextlib import contextmanager

from imgui_bundle import imgui

Scopes = imgui.internal.ErrorRecoveryState


def scopes_now() -> Scopes:
    scopes = Scopes()
    imgui.internal.error_recovery_store_state(scopes)
    return scopes


def forgive_mistakes() -> None:
    io = imgui.get_io()
    io.config_error_recovery_enable_assert = io.config_error_recovery_enable_tooltip = False
    io.config_error_recovery_enable_debug_log = True


@contextmanager
def tidied() -> Iterator[None]:
    """Closes whatever is left open."""
    scopes = scopes_now()
    yield
    imgui.internal.error_recovery_try_to_recover_state(scopes)


@contextmanager
def blank_frame() -> Iterator[None]:
    """One that is never shown."""
    imgui.new_frame()
    try:
        yield
    finally:
        imgui.end_frame()


@contextmanager
def blank_interface() -> Iterator[None]:
    """For a command with no window, under which a system may still draw widgets."""
    context = imgui.create_context()
    io = imgui.get_io()
    io.set_ini_filename(None)
    io.display_size = imgui.ImVec2(1280, 720)
    io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
    forgive_mistakes()
    try:
        with blank_frame():
            yield
    finally:
        imgui.destroy_context(context)
