"""The commands of a block map, and its part in those that every world has."""

from tilewright.editor.app import App
from tilewright.editor.blocks.building.hand_tool import toggle_level
from tilewright.editor.blocks.building.transformer import BlockTransformer
from tilewright.editor.blocks.hand import KIND, Hand
from tilewright.editor.tools.transform.transformer import Transformers


def register(app: App) -> None:
    app.state(Transformers).by_kind[KIND[0]] = BlockTransformer()
    app.add_action(
        "Keep to the working level",
        toggle_level,
        keys="L",
        menu="Tools",
        checked=lambda app: app.document.state(Hand).on_level,
        group=1,
        during_gesture=True,
        kinds=KIND,
    )
