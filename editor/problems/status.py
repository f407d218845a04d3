"""The count of problems in the status bar."""

from bisect import bisect_left

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.problems.listing import listed
from tilewright.editor.shell import theme
from tilewright.engine.world.checks.problem import Problem

TITLE = "Problems"
LOOKS = {
    "error": (icons.ICON_FA_CIRCLE_XMARK, theme.ERROR),
    "warning": (icons.ICON_FA_TRIANGLE_EXCLAMATION, theme.WARNING),
}


def show_problems(app: App) -> None:
    app.panels[TITLE].show()


def count_errors(problems: list[Problem]) -> int:
    """They come first."""
    return bisect_left(problems, True, key=lambda problem: problem.severity != "error")


def badge(app: App) -> None:
    """Takes no room while all is well."""
    problems = listed(app.document)
    errors = count_errors(problems)
    for severity, count in (("error", errors), ("warning", len(problems) - errors)):
        if count:
            icon, colour = LOOKS[severity]
            imgui.push_style_color(imgui.Col_.text, colour)
            text = f"{icon} {count:,}"
            if imgui.selectable(f"{text}###{severity}s", False, size=imgui.calc_text_size(text))[0]:
                show_problems(app)
            imgui.pop_style_color()
            imgui.set_item_tooltip(spelled(app, "Show problems ({Show problems})"))
            imgui.same_line(spacing=theme.GAP)
