"""One pass over the sources of posts: drop repeats, cut by date, and count."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from coterie.errors import InputError, spelled
from coterie.readers import sources
from coterie.readers.options import ReadOptions
from coterie.readers.posts.accounts import NOBODY
from coterie.readers.posts.columns.choosing import knows_posts, layout_of
from coterie.readers.posts.columns.flattened import holds_platform_records, records_in
from coterie.readers.posts.columns.sample import Sample
from coterie.readers.posts.counts import PostCounts, Seen
from coterie.readers.posts.dates import Period, day_comes_first, period_of, seconds_of
from coterie.readers.posts.from_json import json_batches, json_start, record_batches
from coterie.readers.posts.from_tables import table_batches
from coterie.readers.posts.rows import FIELDS, JOINT, Batch, ScanMetadata, identified
from coterie.readers.posts.texts import closes_topics, completed
from coterie.readers.posts.waiting import WaitingRoom, released
from coterie.readers.posts.watching import PostBatch, Watch
from coterie.readers.tables.table import Table, frame_table, open_table

Source = Path | pl.DataFrame
_BATCH = 100_000


class SourceHabits(NamedTuple):
    """What counting a batch needs to know of its source."""

    kinds: Sequence[str]  # of the links that its posts make
    closed_topics: bool
    seconds: Callable[[pl.DataFrame], pl.Series] | None  # only for a watcher, since it cannot go to another process


@dataclass(frozen=True, eq=False)
class Counting:
    """Where distinct posts go. `keep` gets each batch as `texts.completed` returns it."""

    totals: PostCounts
    keep: Callable[[pl.DataFrame], None] | None = None
    watch: Watch | None = None

    def add(self, rows: pl.DataFrame, habits: SourceHabits) -> None:
        posts = completed(rows, closed_topics=habits.closed_topics)
        links = self.totals.add_posts(posts, habits.kinds)
        if self.keep:
            self.keep(posts)
        if self.watch and habits.seconds:
            is_repost = pl.col("repost_of").is_not_null()
            shown = posts.select("account", "time", "text", "hashtags", "original", "key", is_repost=is_repost)
            self.watch(PostBatch(shown, links.drop("count"), partial(habits.seconds, posts)))

    def release(self, rooms: Sequence[WaitingRoom[SourceHabits]]) -> None:
        """Count the posts that waited, once every source is scanned."""
        if any(rooms):
            for rows, habits in released(rooms, self.totals.accounts(), self.totals.metadata.counts):
                self.add(rows, habits)


def name_of(source: Source) -> str:
    return sources.name_of(source) if isinstance(source, Path) else "the frame of posts"


def table_of(source: Source, options: ReadOptions) -> Table:
    if not isinstance(source, Path):
        return frame_table(source, name_of(source))
    return open_table(source, options.encoding, header=options.header is not False, knows=knows_posts)


def scan(
    source: Source,
    options: ReadOptions,
    kinds: Sequence[str],
    counting: Counting,
    seen: Seen,
    room: WaitingRoom[SourceHabits],
) -> None:
    """Count the posts not yet `seen`, with links of these `kinds`, but for those that must wait in the `room`."""
    totals, period, closed_topics = counting.totals, period_of(options), None
    counts = totals.metadata.counts
    day_first = cache(
        lambda: day_comes_first(batch.rows["time"] for batch in _batches(source, options, ScanMetadata()))
    )
    for batch in _batches(source, options, totals.metadata):
        seconds, scope = partial(_seconds, batch.fault, day_first), name_of(source) if batch.local_ids else None
        if closed_topics is None:
            closed_topics = closes_topics(batch.rows["text"])
        habits = SourceHabits(kinds, bool(closed_topics), seconds if counting.watch else None)
        for rows in map(_tidied, batch.rows.iter_slices(_BATCH)):
            totals.add_names(rows)
            counts["authorless_posts"] += int((rows["author"].is_null() & ~rows["included"]).sum())
            rows = rows.drop_nulls("author")
            room.recall(rows, scope, referred=batch.refers)
            rows = rows.filter(~pl.col("included"))
            dated = rows if period is None else _within(period, rows, seconds(rows), counts)
            dated = identified(dated)
            fresh = dated.filter(seen.admit(dated["key"].to_numpy()))
            counts["repeated_posts"] += len(dated) - len(fresh)
            counting.add(room.admit(fresh, scope, habits), habits)
    if closed_topics:
        totals.metadata.notes.append("Hashtags are closed by a second #, as on Weibo.")


def _batches(source: Source, options: ReadOptions, metadata: ScanMetadata) -> Iterator[Batch]:
    if isinstance(source, Path) and (start := json_start(source, options.encoding)) is not None:
        return json_batches(source, start, options, metadata)
    table = table_of(source, options)
    if not table.width:
        return iter(())
    sample, named = Sample.of(table), options.author is not None or options.text is not None
    if not named and layout_of(sample) is None and holds_platform_records(sample):
        metadata.notes += table.notes
        return record_batches(table.name, records_in(table), options, metadata)
    return table_batches(table, sample, options, metadata)


def _tidied(rows: pl.DataFrame) -> pl.DataFrame:
    """Text trimmed, nulls for nothing and nobody, and an id where the author has no handle."""
    filled = [name for name, kind in FIELDS.items() if kind == pl.String and rows[name].count()]
    rows = rows.with_columns(pl.col(filled).str.strip_chars())
    rows = rows.with_columns(pl.when(pl.col(name) != "").then(name) for name in filled)
    accounts = [name for name in filled if name not in ("id", "time", "text")]
    rows = rows.with_columns(
        pl.when(~pl.col(name).str.contains(NOBODY)).then(pl.col(name).str.replace_all(JOINT, " ", literal=True))
        for name in accounts
        if rows[name].unique().str.contains(f"{JOINT}|{NOBODY}").any()
    )
    account_id = pl.when((pl.col("author_id") != "0") | pl.col("author").is_not_null()).then("author_id")
    return rows.with_columns(pl.col("author").fill_null(account_id))


def _seconds(
    fault: Callable[[int, str], InputError], day_first: Callable[[], bool | None], rows: pl.DataFrame
) -> pl.Series:
    return seconds_of(rows["time"], day_first, lambda row, message: fault(rows["line"][row], message))


def _within(period: Period, rows: pl.DataFrame, seconds: pl.Series, counts: Counter[str]) -> pl.DataFrame:
    kept = rows.filter(seconds.is_between(period.start, period.end))
    counts.update(undated_posts=seconds.null_count(), posts_outside_dates=seconds.count() - len(kept))
    return kept


def check_found(totals: PostCounts, origin: str) -> None:
    """Refuse a reading that left no post, and say why."""
    counts = totals.metadata.counts
    if counts["posts"]:
        return
    if counts["posts_outside_dates"] or counts["undated_posts"]:
        raise InputError(
            f"no post in {origin} has a date between {spelled('since')} and {spelled('until')}; "
            f"widen them, or check {spelled('time')}"
        )
    if counts["authorless_posts"]:
        raise InputError(f"no post in {origin} has an author; name the author's column with {spelled('author')}")
    raise InputError(
        f"{origin} holds no posts; "
        f"give posts with an author and a text, or name them with {spelled('author')} and {spelled('text')}"
    )
