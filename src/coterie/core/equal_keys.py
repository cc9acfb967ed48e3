"""Grouping rows by one integer key. NumPy sorts those several times as fast as Polars groups by several columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from coterie.runtime.threads import run_interruptibly


class EqualKeys(NamedTuple):
    """Group `g` has the rows `order[starts[g]:starts[g + 1]]`, in no set order. Groups rise with their keys."""

    order: np.ndarray
    starts: np.ndarray

    def one_of_each(self) -> np.ndarray:
        return self.order[self.starts]

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values[self.order], self.starts)

    def of_rows(self) -> np.ndarray:
        """The group of each row."""
        groups = np.empty(len(self.order), np.int32)
        groups[self.order] = np.repeat(np.arange(len(self.starts)), np.diff(self.starts, append=len(self.order)))
        return groups


def equal_keys(keys: np.ndarray) -> EqualKeys:
    order = run_interruptibly(keys.argsort, len(keys))
    return EqualKeys(order, np.flatnonzero(changes(keys[order])))


def alike(rows: pl.DataFrame) -> EqualKeys:
    """The rows that are equal, as their hashes of 64 bits tell."""
    keys = rows.to_series() if rows.width == 1 else rows.to_struct()
    return equal_keys(keys.hash().to_numpy())


def distinct_rows(rows: pl.DataFrame) -> pl.DataFrame:
    return rows[alike(rows).one_of_each()]


def summed_rows(rows: pl.DataFrame, counts: Sequence[str] = ("count",)) -> pl.DataFrame:
    """The rows that are equal but for their `counts` as one, with the sums."""
    same = alike(keys := rows.drop(counts))
    return keys[same.one_of_each()].with_columns(**{name: same.sums(rows[name].to_numpy()) for name in counts})


def ordered_within(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A row for each distinct value of each group, by group and then by value. Groups are numbered from 0."""
    by_value = run_interruptibly(values.argsort, len(values))
    keys = groups[by_value].astype(np.int64) << 32 | np.arange(len(values))
    run_interruptibly(keys.sort, len(keys))
    rows = by_value[keys & 0xFFFFFFFF]
    return rows[changes(keys >> 32) | changes(values[rows])]


def changes(values: np.ndarray) -> np.ndarray:
    """Flags for the first value, and for each that differs from the one before."""
    flags = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=flags[1:])
    return flags
