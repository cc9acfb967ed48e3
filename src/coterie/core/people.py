"""Who is in a network. People are numbered by the text of their ids, so the order of a file's rows never matters.

Those numbers stay inside. Every array that a caller gives or gets is in the caller's order: see `People.order`.
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl


@dataclass(frozen=True, eq=False)
class People:
    """Person `i` has the id `ids[i]`."""

    ids: pl.Series  # distinct text, in rising byte order
    names: pl.Series | None = None  # to show beside the ids; null where unknown
    keys: list[Hashable] | None = None  # the caller's own objects, where the network came from Python
    positions: np.ndarray | None = None  # each person's place in the caller's node order, if there is one
    listed: int = 0  # the length of that order, with those whom filters have dropped since
    caseless: bool = False  # ids are handles, which match in any letter case

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, people: np.ndarray) -> "People":
        """These people, in this order."""
        return People(
            self.ids.gather(people),
            None if self.names is None else self.names.gather(people),
            None if self.keys is None else [self.keys[person] for person in people.tolist()],
            None if self.positions is None else self.positions[people],
            self.listed,
            self.caseless,
        )

    def order(self) -> np.ndarray:
        """Everyone's number, in the order of `Network.nodes`: the caller's own, or else by the text of the ids."""
        return np.arange(len(self)) if self.positions is None else np.argsort(self.positions)

    def relisted(self) -> "People":
        """The same people in the same order, without the gaps that filters left in it."""
        positions = np.empty(len(self), np.int64)
        positions[self.order()] = np.arange(len(self))
        return replace(self, positions=positions, listed=len(self))

    def as_given(self) -> list[Hashable]:
        """Each person's id as it came in: the caller's object, or the file's text."""
        return self.ids.to_list() if self.keys is None else self.keys

    def shown(self) -> pl.Series:
        """Each person's name, or their id where they have none."""
        return self.ids if self.names is None else self.names.fill_null(self.ids)

    def locate(self, ids: pl.Series, *, caseless: bool = False) -> np.ndarray:
        """The number of the person with each id, or -1. Handles match in any letter case, with or without `@`."""
        found = _positions(ids, self.ids)
        if (caseless or self.caseless) and (missing := np.flatnonzero(found < 0)).size:
            found[missing] = _positions(_as_handle(ids.gather(missing)), _as_handle(self.ids))
        missing = np.flatnonzero(found < 0)
        unmatched = ids.gather(missing)
        if (unmatched.str.len_bytes() > unmatched.str.len_chars()).any():  # é is one character on Windows, two on a Mac
            found[missing] = _positions(unmatched.str.normalize("NFC"), self.ids.str.normalize("NFC"))
        return found


def _as_handle(ids: pl.Series) -> pl.Series:
    return ids.str.strip_prefix("@").str.to_lowercase()


def _positions(wanted: pl.Series, known: pl.Series) -> np.ndarray:
    """An id that several have is nobody's."""
    table = known.to_frame("id").with_row_index("person")
    if not (known[:-1] < known[1:]).all():  # which is quicker to see than that they are distinct
        table = table.unique("id", keep="none")
    elif wanted.equals(known):
        return np.arange(len(known), dtype=np.int32)
    joined = wanted.to_frame("id").join(table, on="id", how="left", maintain_order="left")
    return joined["person"].cast(pl.Int32).fill_null(-1).to_numpy(writable=True)
