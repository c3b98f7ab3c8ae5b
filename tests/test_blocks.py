import numpy as np
import pytest

from readerloop.blocks import cells, columns


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("count", [0, 1, 200])
def test_columns_and_cells_are_plain_indexing(order, count):
    random = np.random.default_rng(0)
    table = np.asarray(random.random((8, 9000)), order=order)
    rows, readers = random.integers(8, size=(2, count), dtype=np.int16), random.integers(9000, size=count)
    assert np.array_equal(columns(table, readers), table[:, readers])
    assert np.array_equal(cells(table, rows, readers), table[rows, readers])
