from collections import Counter

import numpy as np
import pytest

from coterie.core.equal_keys import equal_keys, ordered_within


@pytest.mark.parametrize("rows", [0, 1, 500])
def test_groups_agree_with_a_counter(rows):
    keys = np.random.default_rng(rows).choice(np.array([0, 7, 2**63, 2**64 - 1], np.uint64), rows)
    same = equal_keys(keys)
    distinct = keys[same.one_of_each()]
    counted = list(zip(distinct.tolist(), same.sums(np.ones(rows, int)).tolist(), strict=True))
    assert counted == sorted(Counter(keys.tolist()).items())
    assert (distinct[same.of_rows()] == keys).all()


@pytest.mark.parametrize("rows", [0, 1, 500])
def test_ordered_within_gives_each_pair_once(rows):
    random = np.random.default_rng(rows)
    groups, values = random.integers(20, size=rows), random.integers(30, size=rows).astype(np.uint64) << np.uint64(59)
    pairs = list(zip(groups.tolist(), values.tolist(), strict=True))
    assert [pairs[row] for row in ordered_within(groups, values)] == sorted(set(pairs))
