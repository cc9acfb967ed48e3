"""Ids that a parser meets one by one, held as integers."""

from array import array
from collections.abc import Iterable
from functools import partial

import numpy as np
import polars as pl

from coterie.readers.tables.ids import Coded
from coterie.readers.tables.numbering import Numbering, cells_of, renumbered

_BATCH = 1 << 14


class IdStream:
    """They are numbered in batches: in a dict of millions, each id alone would wait for memory."""

    def __init__(self) -> None:
        self._numbering, self._codes = Numbering(), array("i")
        self._pending: list[str] = []

    def __len__(self) -> int:
        return len(self._codes) + len(self._pending)

    def extend(self, ids: Iterable[str]) -> None:
        self._pending += ids
        if len(self._pending) >= _BATCH:
            self._number_pending()

    def finish(self) -> Coded:
        """All the ids in the order in which they came, and as they were written."""
        self._number_pending()
        texts, places = self._numbering.sorted_texts()
        return Coded(renumbered(np.frombuffer(self._codes, np.int32), places), texts)

    def _number_pending(self) -> None:
        codes = np.empty(len(self._pending), np.int32)
        self._numbering.add([partial(cells_of, pl.Series(self._pending, dtype=pl.String))], [codes])
        self._codes.frombytes(codes.tobytes())
        self._pending = []
