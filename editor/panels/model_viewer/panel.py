"""Shows any object, NPC or model with any sequence. Lists that drop down in the dock stand open when there is room."""

from collections.abc import Callable
from functools import partial

import numpy as np
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.palette import Palette, osrs_world
from tilewright.editor.panels.model_viewer.viewing import KINDS, NPC, OBJECT, REST, Subject, Viewing
from tilewright.editor.settings import Settings
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.turntable import Turntable
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.describing import state_names
from tilewright.engine.osrs.scene.specimens import Specimen
from tilewright.engine.osrs.shapes import SHAPE_NAMES, shapes_of

LIST_WIDTH, LIST_HEIGHT = 240, 340
CAPTION = 24  # points
LEAST_PICTURE = 300, 110  # before a list stands open beside it, and before the frames get a line below it
ENLARGED_SHARE = 0.85  # of the window


def draw(app: App) -> None:
    document = app.document
    viewing = document.state(Viewing)
    viewing.follow_palette(document)
    if imgui.get_frame_count() - viewing.lent_at <= 1:
        return
    if not viewing.enlarged:
        _viewer(document, viewing)
        return
    widgets.note("The viewer is open in a window of its own.")
    screen = imgui.get_main_viewport()
    imgui.set_next_window_pos(screen.get_center(), imgui.Cond_.appearing, (0.5, 0.5))
    imgui.set_next_window_size(screen.size * ENLARGED_SHARE, imgui.Cond_.appearing)
    flags = imgui.WindowFlags_.no_docking | imgui.WindowFlags_.no_collapse | imgui.WindowFlags_.no_saved_settings
    shown, stays = imgui.begin("Model viewer", True, flags)
    if shown:
        _viewer(document, viewing)
    imgui.end()
    viewing.enlarged &= bool(stays)


def _viewer(document: Document, viewing: Viewing) -> None:
    open_lists = min(int((imgui.get_content_region_avail().x - LEAST_PICTURE[0]) // LIST_WIDTH), 2)
    if open_lists > 0:
        imgui.begin_child("subjects", (LIST_WIDTH, 0))
        _subjects(document, viewing, focus=False)
        imgui.end_child()
        imgui.same_line(spacing=10)
    subject = viewing.subject(osrs_world(document).definitions)
    flags = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse
    imgui.begin_child("stage", (-LIST_WIDTH - 10 if open_lists == 2 else 0, 0), window_flags=flags)
    _heading(document, viewing, subject, drops_down=open_lists < 1)
    if subject:
        _stage(document, viewing, subject, drops_down=open_lists < 2)
    else:
        widgets.note("The object, NPC or model that you choose is shown here.")
    imgui.end_child()
    if open_lists == 2 and subject:
        imgui.same_line(spacing=10)
        imgui.begin_child("sequences")
        _sequences(document, viewing, subject, focus=False)
        imgui.end_child()


def _heading(document: Document, viewing: Viewing, subject: Subject | None, *, drops_down: bool) -> None:
    buttons = 2 * (imgui.get_frame_height() + imgui.get_style().item_spacing.x)
    end = imgui.get_content_region_avail().x - buttons
    if drops_down:
        imgui.set_next_item_width(end)
        _drop_down("Subject", subject.title if subject else "Choose...", partial(_subjects, document, viewing))
    else:
        imgui.align_text_to_frame_padding()
        imgui.text_unformatted(subject.title if subject else "")
    imgui.same_line(end + imgui.get_style().item_spacing.x)
    viewing.wireframe ^= widgets.icon_button(icons.ICON_FA_DRAW_POLYGON, "Wireframe", lit=viewing.wireframe)
    imgui.same_line()
    icon, tip = (icons.ICON_FA_COMPRESS, "Back to the dock") if viewing.enlarged else (icons.ICON_FA_EXPAND, "Enlarge")
    viewing.enlarged ^= widgets.icon_button(icon, tip)


def _stage(document: Document, viewing: Viewing, subject: Subject, *, drops_down: bool) -> None:
    specimen, line = viewing.specimen(document, subject), imgui.get_frame_height_with_spacing()
    shapes = shapes_of(subject.figure) if viewing.kind == OBJECT else []
    choices = drops_down + (len(shapes) > 1) + (subject.definition is not None)
    below = line * bool(choices)
    has_frames = specimen.durations is not None and imgui.get_content_region_avail().y - below - line > LEAST_PICTURE[1]
    document.view.showcase.shot.wireframe = viewing.wireframe
    document.state(Turntable).draw(document, specimen.row, below + line * has_frames, caption=CAPTION)
    _captions(subject, specimen, viewing.sequence_of(subject))
    if has_frames and specimen.durations is not None:
        _frames(document, specimen.durations)

    spacing = imgui.get_style().item_spacing.x
    imgui.push_item_width((imgui.get_content_region_avail().x + spacing) / max(choices, 1) - spacing)
    if drops_down:
        sequence = viewing.sequence_of(subject)
        title = "Rest pose" if sequence == REST else f"{subject.sequences.get(sequence, 'Sequence')}  {sequence}"
        _drop_down("Sequence", title, partial(_sequences, document, viewing, subject))
        imgui.same_line()
    if len(shapes) > 1:
        shown, names = (
            viewing.shape_of(document, subject),
            {shape: f"{shape}  {SHAPE_NAMES[shape]}" for shape in shapes},
        )
        if (shape := widgets.choice("##Shown shape", shown, names)) != shown:
            document.state(Palette).shape = shape
        imgui.same_line()
    if subject.definition:
        definitions = osrs_world(document).definitions
        names = state_names(subject.definition, definitions.npcs if viewing.kind == NPC else definitions.objects)
        if (state := widgets.choice("##Shown state", subject.state, names)) != subject.state:
            viewing.state = state
    imgui.pop_item_width()


def _captions(subject: Subject, specimen: Specimen, sequence: int) -> None:
    """Written over the picture, which is the last item."""
    low, high, painter = imgui.get_item_rect_min(), imgui.get_item_rect_max(), imgui.get_window_draw_list()
    triangles = f"{specimen.triangles:,} triangles" if specimen.triangles else ""
    detail = "  ·  ".join(filter(None, (subject.detail, triangles)))
    top = high.y - imgui.get_text_line_height() - 5
    if detail:
        painter.add_rect_filled((low.x, top - 4), high, theme.packed(theme.PLATE), 4, imgui.ImDrawFlags_.round_bottom)
    painter.add_text((low.x + 8, top), theme.packed(theme.DIM), detail)
    if specimen.triangles is None:
        problem = "Its model is missing or damaged."
    elif not specimen.triangles:
        problem = "It has nothing to draw."
    elif sequence != REST and specimen.durations is None:
        problem = f"Sequence {sequence} cannot be played."
    else:
        return
    below = imgui.get_cursor_screen_pos()
    imgui.set_cursor_screen_pos((low.x + 8, low.y + 5))
    widgets.note(problem, theme.WARNING)
    imgui.set_cursor_screen_pos(below)
    imgui.dummy((0, 0))
    imgui.set_cursor_screen_pos(below)


def _frames(document: Document, durations: Array) -> None:
    """Dragging it pauses the clock, and moves it to where that frame begins."""
    view, starts = document.view, np.concatenate([[0], np.cumsum(durations)])
    if len(durations) < 2 or not starts[-1]:
        return
    laps, tick = divmod(int(view.shot.ticks or 0), int(starts[-1]))
    frame = int(np.searchsorted(starts, tick, "right"))
    imgui.set_next_item_width(-1)
    chosen = round(widgets.slider("##Frame", frame, 1, len(durations), f"Frame %.0f of {len(durations)}"))
    if imgui.is_item_active() or chosen != frame:
        view.playing, view.shot.ticks = False, float(laps * starts[-1] + starts[chosen - 1])


def _drop_down(name: str, title: str, draw_list: Callable[..., None]) -> None:
    width = max(imgui.calc_item_width(), LIST_WIDTH + 30)
    imgui.set_next_window_size_constraints((width, LIST_HEIGHT), (width, LIST_HEIGHT))
    if imgui.begin_combo(f"##{name}", widgets.literal(title)):
        draw_list(focus=imgui.is_window_appearing())
        imgui.end_combo()


def _subjects(document: Document, viewing: Viewing, *, focus: bool) -> None:
    kind = widgets.segmented("kind", KINDS, viewing.kind)
    focus |= kind != viewing.kind
    viewing.show(document, kind, viewing.ids[kind])
    picker = viewing.pickers[kind]
    if (id_ := picker.draw(picker.catalogue(document), viewing.ids[kind], focus=focus)) is not None:
        viewing.show(document, kind, id_)


def _sequences(document: Document, viewing: Viewing, subject: Subject, *, focus: bool) -> None:
    playing = viewing.sequence_of(subject)
    for sequence, name in {REST: "Rest pose", **subject.sequences}.items():
        if widgets.row(sequence, name, "" if sequence == REST else str(sequence), sequence == playing):
            viewing.sequence = sequence
            imgui.close_current_popup()
    picker = viewing.sequence_picker
    catalogue = picker.catalogue(document)
    fitting = catalogue.fitting(subject.sequences, subject.figure.models) if catalogue else None
    if (id_ := picker.draw(catalogue, playing, focus=focus, first=fitting)) is not None:
        viewing.sequence = id_


def _is_empty(app: App) -> bool:
    viewing = app.document.state(Viewing)
    return viewing.ids[viewing.kind] is None and not viewing.enlarged


def register(app: App) -> None:
    app.add_panel("Model", draw, dock="left_bottom", kinds=["osrs"])
    app.panels["Model"].may_rest = _is_empty
    app.panels["Model"].wants_focus = not app.state(Settings).layout  # the front tab, until the user chooses another
