import random

import numpy as np
import pytest

from tilewright.engine.gpu.free_list import FreeList


@pytest.mark.parametrize("seed", range(5))
def test_it_takes_the_first_gap_that_fits_as_a_map_of_used_places_would(seed):
    luck, ranges, used, held = random.Random(seed), FreeList(1), np.zeros(5000, bool), []
    used[0] = True
    for _ in range(400):
        if held and luck.random() < 0.55:
            start, count = held.pop(luck.randrange(len(held)))
            part = luck.choice([count, luck.randint(0, count)])
            ranges.give_back(start, part)
            used[start : start + part] = False
            held += [(start + part, count - part)] * (part < count)
        else:
            count = luck.randint(1, 20)
            start = ranges.take(count)
            assert start == used.tobytes().index(bytes(count))
            used[start : start + count] = True
            held.append((start, count))
        assert ranges.end == np.flatnonzero(used)[-1] + 1
