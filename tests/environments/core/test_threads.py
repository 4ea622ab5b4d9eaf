"""Sharing work among threads."""

import numpy as np
import pytest

from catan_diplo_env.core.concurrency.threads import in_parts


@pytest.mark.parametrize("count", [0, 1, 511, 512, 777, 16_385])
@pytest.mark.parametrize("threads", [1, 2, 7])
def test_every_item_is_worked_on_once(count, threads):
    visits = np.zeros(count, int)

    def work(part):
        visits[part] += 1
        return len(visits[part])

    assert in_parts(work, count, threads, 256) == count
    assert (visits == 1).all()


@pytest.mark.parametrize("failing", [0, 4095])
def test_an_error_in_any_part_reaches_the_caller(failing):
    def work(part):
        if failing in range(4096)[part]:
            raise KeyError(failing)
        return 0

    with pytest.raises(KeyError):
        in_parts(work, 4096, 2, 256)
