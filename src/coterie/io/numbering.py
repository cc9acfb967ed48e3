"""From a stream of cells to a number each, so that a long table is held as integers and each text once."""

from typing import NamedTuple

import numpy as np
import polars as pl

from coterie.kernels.interning import INTEGER, SLOT, look_up, make_keys, move_slots
from coterie.kernels.threads import aside
from coterie.kernels.words import PADDING

_BATCH = 1 << 17


class Cells(NamedTuple):
    """Texts as spans of one buffer, which has `PADDING` spare bytes at its end."""

    text: np.ndarray  # uint8
    starts: np.ndarray  # int64
    ends: np.ndarray


def cells_of(texts: pl.Series) -> Cells:
    """The cells of a column of text. A null is empty."""
    lengths = texts.str.len_bytes().fill_null(0).to_numpy().astype(np.int64)
    joined = bytearray(texts.str.join("").cast(pl.Binary).item())
    joined += bytes(PADDING)
    ends = np.cumsum(lengths)
    return Cells(np.frombuffer(joined, np.uint8), ends - lengths, ends)


def texts_of(cells: Cells) -> pl.Series:
    """Cells in rising order as a column of text."""
    first, last = (cells.starts[0], cells.ends[-1]) if len(cells.starts) else (0, 0)
    if first == last:
        return pl.repeat("", len(cells.starts), eager=True)
    whole = pl.lit(pl.Series([cells.text[first:last].tobytes()]))
    spans = whole.bin.slice(pl.Series(cells.starts - first), pl.Series(cells.ends - cells.starts))
    return pl.select(spans.cast(pl.String)).to_series()


def grown(array: np.ndarray, used: int, wanted: int) -> np.ndarray:
    """An array with room for `wanted` entries and the same first `used`. Room costs no memory until it is written."""
    if wanted <= len(array):
        return array
    larger = np.empty(max(wanted, 2 * len(array)), array.dtype)
    larger[:used] = array[:used]
    return larger


class Numbering:
    """Numbers distinct texts from 0, in the order in which they first come."""

    def __init__(self) -> None:
        self.count = 0
        self._slots = np.zeros(0, np.uint64)
        self._arena = np.empty(0, np.uint8)
        self._offsets = np.zeros(1, np.int64)
        self._has_integers = self._has_texts = False

    @property
    def mixed(self) -> bool:
        """Whether one text may have two numbers, having come both as an integer and as text."""
        return self._has_integers and self._has_texts

    @property
    def nbytes(self) -> int:
        return self._slots.nbytes + int(self._offsets[self.count]) + 8 * self.count

    def add(self, cells: Cells | np.ndarray, numbers: np.ndarray) -> None:
        """Write the number of each cell, or of each int64 that stands for its digits, into `numbers`."""
        for start in range(0, len(numbers), _BATCH):
            batch = slice(start, start + _BATCH)
            keys = np.empty((len(numbers[batch]), 2), np.uint64)
            if isinstance(cells, Cells):
                part = Cells(cells.text, cells.starts[batch], cells.ends[batch])
                make_keys(*part, keys)
                self._has_texts = True
            else:
                keys[:, 0], keys[:, 1], self._has_integers = cells[batch].view(np.uint64), INTEGER, True
                nowhere = np.zeros(len(keys), np.int64)
                part = Cells(np.empty(PADDING, np.uint8), nowhere, nowhere)
            self._make_room(len(keys), int(part.ends[-1] - part.starts[0]))
            self.count = look_up(keys, *part, self._slots, self._arena, self._offsets, self.count, numbers[batch])

    def add_texts(self, texts: pl.Series, numbers: np.ndarray) -> None:
        for start in range(0, len(texts), _BATCH):
            self.add(cells_of(texts.slice(start, _BATCH)), numbers[start : start + _BATCH])

    def texts(self) -> pl.Series:
        """Each number's text."""
        offsets = self._offsets[: self.count + 1]
        pieces = (offsets[start : start + _BATCH + 1] for start in range(0, self.count or 1, _BATCH))
        texts = pl.concat([texts_of(Cells(self._arena, at[:-1], at[1:] - 1)) for at in pieces], rechunk=True)
        if not self._has_integers:
            return texts
        slots = self._slots.reshape(-1, SLOT)
        found = np.flatnonzero(slots[:, 1] == INTEGER)
        numbers = slots[found, 2] - 1
        values, is_integer = np.zeros(self.count, np.int64), np.zeros(self.count, np.bool_)
        values[numbers], is_integer[numbers] = slots[found, 0].view(np.int64), True
        return aside(lambda: pl.Series(values).cast(pl.String).zip_with(pl.Series(is_integer), texts), self.count)

    def _make_room(self, cells: int, size: int) -> None:
        most, used = self.count + cells, int(self._offsets[self.count])
        self._arena = grown(self._arena, used, used + size + cells + PADDING)
        self._offsets = grown(self._offsets, self.count + 1, most + 1)
        if most > 0.6 * len(self._slots) / SLOT:
            old, self._slots = self._slots, np.zeros(int(most / 0.3 + 2) * SLOT, np.uint64)
            aside(lambda: move_slots(old, self._slots), len(old))
