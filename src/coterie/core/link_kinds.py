"""How often each person reposted, answered, quoted or mentioned each other person."""

import numpy as np
import polars as pl

from coterie.core.equal_keys import equal_keys

LINK_KINDS = ("repost", "reply", "quote", "mention")
KIND = pl.Enum(LINK_KINDS)
BY_KIND = pl.Schema({"source": pl.Int32(), "target": pl.Int32(), "kind": KIND, "count": pl.Float64()})


def renumbered_kinds(rows: pl.DataFrame | None, number: np.ndarray) -> pl.DataFrame | None:
    """The counts with person `i` as `number[i]`, less those of anyone who gets -1."""
    if rows is None:
        return None
    ends = {end: number[rows[end].to_numpy()].astype(np.int32) for end in ("source", "target")}
    return rows.with_columns(**ends).filter(pl.col("source") >= 0, pl.col("target") >= 0)


def summed_kinds(rows: pl.DataFrame | None) -> pl.DataFrame | None:
    """One row for each source, target and kind, in that order, with no loops."""
    if rows is None:
        return None
    rows = rows.select(BY_KIND.names()).cast(BY_KIND).filter(pl.col("source") != pl.col("target"), pl.col("count") > 0)
    source, target, kind = (rows[name].to_physical().cast(pl.UInt64).to_numpy() for name in BY_KIND.names()[:3])
    same = equal_keys(source << 33 | target << 2 | kind)
    return rows[same.one_of_each()].with_columns(count=same.sums(rows["count"].to_numpy()))
