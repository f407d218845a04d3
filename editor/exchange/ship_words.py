"""What the window and the command both say about a shipment."""

from pathlib import Path

from tilewright.editor.naming import counted
from tilewright.engine.exchange.running import Outcome
from tilewright.engine.osrs.shipping.shipment import ASSETS


def counted_changes(counts: dict[str, int]) -> str:
    return ", ".join(counted(count, name[:-1]) for name, count in counts.items() if count)


def shipped_words(outcome: Outcome, folder: Path) -> str:
    changed = counted_changes({name: outcome.figures[name] for name in ("regions", *ASSETS)})
    return f"Shipped {changed or 'it'} to {folder}. All of it read back the same."
