"""Replaces one object with another all over a cache, as one undo step. Without --save it only counts.

tilewright run examples/replace_everywhere.py CACHE --save
"""

# ruff: noqa: F821 (`tilewright run` defines `world`)
import numpy as np

from tilewright.engine import Placement, progress, tools

OLD, NEW = "Oak", "Willow"

objects = world.columns(Placement)[Placement]  # every object, as arrays
ids, uses = np.unique(objects.id, return_counts=True)
commonest_first = ids[np.argsort(-uses)].tolist()
old_ids = [id_ for id_ in commonest_first if world.name_of(id_) == OLD]
new_ids = [id_ for id_ in commonest_first if world.name_of(id_) == NEW]
if not old_ids or not new_ids:
    raise SystemExit(f"This world has no {NEW if old_ids else OLD}. Change the names at the top of the script.")

chosen = np.isin(objects.id, old_ids)
regions = np.unique(np.column_stack([objects.x, objects.y])[chosen] // 64 * 64, axis=0).tolist()
replaced = 0
with world.edit(f"Replace {OLD} with {NEW}"):
    for x, y in progress(regions, "Replacing"):
        replaced += tools.replace(world, tools.Filter(ids=old_ids), new_ids[0], (x, y, x + 64, y + 64)).count
print(f"Replaced {replaced:,} of {chosen.sum():,} in {len(regions):,} regions.")
