"""Times RSPSi packs and shipping on a real cache, and prints seconds of CPU as JSON. The cache is only read.

python benchmarks/exchange.py CACHE
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from tilewright.engine import open_world
from tilewright.engine.exchange.jobs import Watcher
from tilewright.engine.exchange.piece import put_fitted
from tilewright.engine.exchange.running import run_export, run_import
from tilewright.engine.osrs.exchange import PACK
from tilewright.engine.osrs.shipping.shipping import problems_to_ship, ship

LUMBRIDGE, FAR = (12850,), (80 << 8 | 20,)


def seconds(work):
    started = time.process_time()
    work()
    return round(time.process_time() - started, 3)


def main(cache):
    with open_world(cache) as world, tempfile.TemporaryDirectory() as scratch:
        pack, server = Path(scratch, "block.pack"), Path(scratch, "server")
        steps = {
            "pack_export_5x5_s": lambda: run_export(world, PACK, pack, world.block(LUMBRIDGE, 2)),
            "pack_import_5x5_s": lambda: put_fitted(world, run_import(world, PACK, pack).piece, FAR, {}, False),
            "ship_checks_5x5_s": lambda: problems_to_ship(world, (), Watcher()),
            "ship_loose_5x5_s": lambda: ship(world, server, {}),
            "ship_everything_5x5_s": lambda: ship(world, server, {"content": "both", "collision": 1, "minimaps": 1}),
        }
        print(json.dumps({name: seconds(work) for name, work in steps.items()}))


if __name__ == "__main__":
    main(sys.argv[1])
