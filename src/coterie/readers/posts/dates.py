"""Dates as people spell them, and the period that `--since` and `--until` keep. Times with no zone are UTC."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache

import polars as pl

from coterie.core.shown_text import quoted
from coterie.errors import InputError, OptionError, refusal, spelled
from coterie.readers.options import ReadOptions
from coterie.readers.tables.cells import Fault, first_true, without_missing

_CLOCK = (
    r"(?i)(?:T|\b)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?\s*(?:(?P<half>[ap])\.?m\b\.?)?"
    r"\s*(?:Z|UTC|GMT)?\s*(?:(?P<sign>[+-])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?\b)?(?:\s*\(?(?:UTC|GMT)\)?)?"
)
_EITHER_ORDER = r"^(\d\d?)[/-](\d\d?)[/-](?:\d\d|\d{4})$"
_CURE = "write dates as 2024-01-31, or as 2024-01-31 15:00 +01:00"
_DAY = 86_400.0
_EPOCH = datetime(1970, 1, 1)
_SPREADSHEET_EPOCH = 25_569  # the day number of 1970-01-01


@dataclass(frozen=True)
class Period:
    """Seconds since 1970, both ends included."""

    start: float
    end: float


def period_of(options: ReadOptions) -> Period | None:
    """A date with no time of day stands for the whole day."""
    if options.since is None and options.until is None:
        return None
    start = float("-inf") if options.since is None else _bound("since", options.since)
    end = float("inf") if options.until is None else _bound("until", options.until)
    if end % _DAY == 0 and ":" not in str(options.until):
        end += _DAY - 1e-6
    if start > end:
        raise OptionError(f"{spelled('since', options.since)} is after {spelled('until', options.until)}; swap them")
    return Period(start, end)


def _bound(option: str, value: object) -> float:
    texts = pl.Series([str(value)])
    seconds = seconds_of(
        texts, lambda: day_comes_first([texts]), lambda _, why: OptionError(f"{spelled(option)}: {why}")
    )[0]
    if seconds is None:
        raise refusal(option, "a date such as 2024-01-31", value)
    return seconds


def day_comes_first(batches: Iterable[pl.Series]) -> bool | None:
    """Whether dates like 01/02/2024 start with the day, as a 13 or more in some of them shows; None if unclear."""
    high = [False, False]
    for texts in batches:
        days = _day_part(texts).unique()
        high = [high[part] or bool((days.str.extract(_EITHER_ORDER, part + 1).cast(int) > 12).any()) for part in (0, 1)]
    return None if high[0] == high[1] else high[0]


def seconds_of(texts: pl.Series, day_first: Callable[[], bool | None], fault: Fault) -> pl.Series:
    """Seconds since 1970; null where a cell is empty. Only the distinct days are parsed one by one."""
    texts = without_missing(texts)
    counted = _counted_seconds(texts)
    days = _day_part(texts).zip_with(counted.is_null(), pl.Series([None], dtype=pl.String))
    midnights, order = {}, cache(day_first)
    for day in days.drop_nulls().unique(maintain_order=True):
        try:
            midnights[day] = _midnight(day, _starts_with_day(day, order))
        except InputError as why:
            row = first_true(days == day) or 0
            raise fault(row, f"{quoted(texts[row])} {why}; {_CURE}") from None
    midnight = days.replace_strict(midnights, default=None, return_dtype=pl.Float64)
    return counted.fill_null(midnight + _seconds_past_midnight(texts))


def _day_part(texts: pl.Series) -> pl.Series:
    return texts.str.replace(_CLOCK, " ").str.strip_chars(" ,·-")


def _counted_seconds(texts: pl.Series) -> pl.Series:
    """Numbers: a spreadsheet's days, or seconds since 1970 or their thousandths, millionths or billionths."""
    numbers, number = texts.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False), pl.first()
    seconds = pl.when(number.is_between(20_000, 80_000)).then(((number - _SPREADSHEET_EPOCH) * _DAY).round())
    for unit in (1, 1e3, 1e6, 1e9):
        seconds = seconds.when(number.is_between(1e8 * unit, 5e9 * unit)).then(number / unit)  # type: ignore[assignment]
    return numbers.to_frame().select(seconds).to_series()


def _seconds_past_midnight(texts: pl.Series) -> pl.Series:
    def number(name: str) -> pl.Expr:
        return pl.col(name).str.replace(",", ".", literal=True).cast(pl.Float64).fill_null(0)

    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(number("hour")).otherwise(number("hour") % 12 + 12 * (half == "p"))
    zone = (60 * number("zone_hours") + number("zone_minutes")) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    clock = texts.str.extract_groups(_CLOCK).struct.unnest()
    return clock.select(3600 * hour + 60 * (number("minute") - zone) + number("second")).to_series()


def _starts_with_day(day: str, order: Callable[[], bool | None]) -> bool:
    if not (parts := re.match(_EITHER_ORDER, day)):
        return bool(re.match(r"\d\d?[. ]", day))
    first = int(parts[1]) == int(parts[2]) or order()
    if first is None:
        raise InputError("may have the day or the month first")
    return first


@lru_cache(maxsize=1 << 16)
def _midnight(day: str, day_first: bool) -> float:
    from dateutil.parser import parse

    # The parser takes what a date lacks from its default, so only a whole date comes out the same with two.
    defaults = datetime(2000, 1, 1), datetime(2004, 3, 2)
    try:
        first, second = (parse(day, default=default, dayfirst=day_first, ignoretz=True) for default in defaults)
    except (ValueError, ArithmeticError):
        raise InputError("is not a date that Coterie knows") from None
    if first != second:
        raise InputError("is not a whole date")
    return (first - _EPOCH).total_seconds()
