"""From a stream of cells to a number each, so that a long table is held as integers and each text once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from coterie.core.csr import offsets as offsets_of
from coterie.readers.tables import interning
from coterie.readers.tables.byte_words import PADDING
from coterie.readers.tables.interning import DIRECT, INTEGER, SLOT, Cells, TextStore
from coterie.runtime.threads import parallel_map, run_interruptibly, thread_count

BATCH = 1 << 17  # cells
_LEAST_SHARED = 1 << 13  # fewer cells are not worth a second thread
_LONGEST_INTEGER = 20
_NO_CELLS = Cells(np.empty(0, np.uint8), np.empty(0, np.int64), np.empty(0, np.int64))

Column = Cells | np.ndarray  # or int64 values, which stand for their digits


class _Found(NamedTuple):
    keys: np.ndarray
    cells: Cells
    unknown: int
    unslotted: int


def cells_of(texts: pl.Series) -> Cells:
    """The cells of a column of text. A null is empty."""
    ends = offsets_of(texts.str.len_bytes().fill_null(0).to_numpy())
    joined = bytearray(texts.str.join("").cast(pl.Binary).item())
    joined += bytes(PADDING)
    return Cells(np.frombuffer(joined, np.uint8), ends[:-1], ends[1:])


def texts_of(cells: Cells) -> pl.Series:
    """Cells in rising order as a column of text."""
    if not len(cells.starts):
        return pl.Series(dtype=pl.String)
    return pl.select(spans_of(pl.Series([cells.text[: cells.ends[-1]].tobytes()]), cells)).to_series()


def spans_of(text: pl.Series, cells: Cells) -> pl.Expr:
    """The same, where Polars has their bytes already, as the one value of `text`."""
    return pl.lit(text).bin.slice(pl.Series(cells.starts), pl.Series(cells.ends - cells.starts)).cast(pl.String)


def grown(array: np.ndarray, used: int, wanted: int) -> np.ndarray:
    """An array with room for `wanted` entries and the same first `used`. Room costs no memory until it is written."""
    if wanted <= len(array):
        return array
    larger = np.empty(max(wanted, 2 * len(array)), array.dtype)
    larger[:used] = array[:used]
    return larger


def renumbered(codes: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """`numbers[codes]`, written over `codes`."""
    pieces = [codes[start : start + 8 * BATCH] for start in range(0, len(codes), 8 * BATCH)]
    parallel_map(lambda piece: interning.renumber(piece, numbers), pieces)
    return codes


class Numbering:
    """Numbers distinct texts from 0, in the order in which they first come."""

    def __init__(self) -> None:
        self.count = self._slots_taken = 0
        slots, arena = np.zeros(SLOT, np.uint64), np.empty(PADDING, np.uint8)
        self._store = TextStore(np.zeros(DIRECT, np.int32), slots, arena, np.zeros(1, np.int64))

    @property
    def nbytes(self) -> int:
        return self._store.slots.nbytes + int(self._store.offsets[self.count]) + 8 * self.count

    def add(
        self, columns: Sequence[Callable[[], Column]], numbers: Sequence[np.ndarray], busy_threads: int = 0
    ) -> None:
        """Write the number of each cell of `columns[i]()` into `numbers[i]`.

        Most cells are known already, and finding those changes nothing, so it runs on a thread for each column,
        if there are any to spare.
        """

        def find(at: int) -> _Found:
            return self._find(columns[at](), numbers[at])

        positions = range(len(columns))
        shared = len(numbers[0]) >= _LEAST_SHARED and thread_count() - busy_threads > 1
        found = parallel_map(find, positions) if shared else list(map(find, positions))
        for part, written in zip(found, numbers, strict=True):
            if part.unknown:
                self._make_room(part)
                self.count, taken = interning.add_unknown(part.keys, part.cells, self._store, written, self.count)
                self._slots_taken += taken

    def sorted_texts(self) -> tuple[pl.Series, np.ndarray]:
        """The texts in rising byte order, and the place there of each number's.

        One of over 7 digits that came both as an integer and as text is there twice.
        """
        order = run_interruptibly(self._order, 8 * self.count)
        places = np.empty(self.count, np.int32)
        places[order] = np.arange(self.count, dtype=np.int32)
        pieces = parallel_map(self._texts, (order[start : start + BATCH] for start in range(0, self.count or 1, BATCH)))
        return pl.concat(pieces, rechunk=True).set_sorted(), places

    def _texts(self, numbers: np.ndarray) -> pl.Series:
        """The texts of these numbers, which then also lie in this order in memory."""
        scattered = Cells(self._store.arena, self._store.offsets[numbers], self._store.offsets[numbers + 1] - 1)
        ends = offsets_of(scattered.ends - scattered.starts)
        text = np.empty(ends[-1] + PADDING, np.uint8)
        interning.pack_cells(scattered, text)
        return texts_of(Cells(text, ends[:-1], ends[1:]))

    def _order(self) -> np.ndarray:
        """The numbers by their texts. A sort of words settles all but those that agree in eight bytes."""
        words = np.empty(self.count, np.uint64)
        if self.count:
            interning.leading_words(self._store.arena, self._store.offsets, words)
        order = words.byteswap(inplace=True).argsort()
        same = np.diff(words[order]) == 0
        if same.any():
            tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
            order[tied] = order[tied][self._texts(order[tied]).arg_sort().to_numpy()]
        return order

    def _find(self, column: Column, numbers: np.ndarray) -> _Found:
        keys = np.empty((len(numbers), 2), np.uint64)
        if isinstance(column, Cells):
            interning.make_keys(column, keys)
        else:
            keys[:, 0], keys[:, 1], column = column.view(np.uint64), INTEGER, _NO_CELLS
        return _Found(keys, column, *interning.find_known(keys, column, self._store, numbers))

    def _make_room(self, part: _Found) -> None:
        direct, slots, arena, offsets = self._store
        used = int(offsets[self.count])
        arena = grown(arena, used, used + len(part.cells.text) + part.unknown * (_LONGEST_INTEGER + 1) + PADDING)
        offsets = grown(offsets, self.count + 1, self.count + part.unknown + 1)
        if (most := self._slots_taken + part.unslotted) > 0.5 * len(slots) / SLOT:
            slots = np.zeros(4 * most * SLOT, np.uint64)
            run_interruptibly(lambda: interning.move_slots(self._store.slots, slots), len(slots))
        self._store = TextStore(direct, slots, arena, offsets)
