import numpy as np
import pytest

from readerloop.blocks import cells, columns, flagged, masked


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("count", [0, 1, 200])
def test_columns_and_cells_are_plain_indexing(order, count):
    random = np.random.default_rng(0)
    table = np.asarray(random.random((8, 9000)), order=order)
    rows, readers = random.integers(8, size=(2, count), dtype=np.int16), random.integers(9000, size=count)
    assert np.array_equal(columns(table, readers), table[:, readers])
    assert np.array_equal(cells(table, rows, readers), table[rows, readers])


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("readers", [0, 1, 200])
def test_flagged_is_nonzero_and_masked_is_where(order, readers):
    random = np.random.default_rng(0)
    flags = np.asarray(random.random((8, readers)) < 0.3, order=order)
    values = random.choice(np.array([np.nan, np.inf, -1.5, 2], np.float32), flags.shape)
    assert np.array_equal(flagged(flags), flags.nonzero())
    assert np.array_equal(masked(values, flags), np.where(flags, values, 0), equal_nan=True)
