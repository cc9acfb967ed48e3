"""Keeping within a server's rate limit, with several requests in flight."""

import math
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from email.utils import parsedate_to_datetime

from coterie.crawl.failures import Failure, Overlong
from coterie.progress import log

LONGEST_PAUSE = 20 * 60  # seconds; Mastodon's longest window is 15 minutes
ASSUMED_LIMIT = (3000, 300.0)  # requests and seconds, for a server that announces none: the limit of a Bluesky PDS
_ROUNDING = 1.0  # Bluesky rounds the time of a reset down to a whole second
_WORTH_TELLING = 10


@dataclass
class _Window:
    left: float = 0
    until: float = -math.inf
    assumed: bool = False


class Pacer:
    """The allowance of one server.

    Every request is taken off the allowance when it is sent, not when it is answered. While the allowance is unknown,
    at the start and after each reset, one request goes alone to learn it. Mastodon counts requests for later pages a
    second time, against a slower limit, so those have a window of their own besides the common one.
    """

    def __init__(self, name: str, assumed: tuple[float, float] = ASSUMED_LIMIT) -> None:
        self._name, self._assumed = name, assumed
        self._windows = {False: _Window(), True: _Window()}
        self._held_until = self._told_until = -math.inf
        self._in_flight = 0
        self._closed = False
        self._changed = threading.Condition()

    def start(self, paging: bool = False) -> None:
        """Wait until a request may be sent. `finish` must follow."""
        with self._changed:
            while not self._closed:
                now = time.monotonic()
                spent = [window.until for window in self._windows.values() if window.left <= 0]
                if (free_at := max([self._held_until, *spent])) > now:
                    self._pause(free_at, now)
                elif self._in_flight and self._windows[paging].until <= now:
                    self._changed.wait()
                else:
                    for kind in {False, paging}:
                        self._windows[kind].left -= 1
                    self._in_flight += 1
                    return
        raise Failure("stopped")

    def finish(self, headers: Mapping[str, str] | None, paging: bool = False) -> None:
        """Take note of an answer's headers; None if no answer came."""
        with self._changed:
            self._in_flight -= 1
            if headers is not None:
                self._learn(headers, paging, time.monotonic())
            self._changed.notify_all()

    def hold(self, seconds: float) -> None:
        """Send nothing at all for this long."""
        with self._changed:
            self._held_until = max(self._held_until, time.monotonic() + seconds)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _learn(self, headers: Mapping[str, str], paging: bool, now: float) -> None:
        if (seconds := retry_after(headers)) is not None:
            self.hold(seconds)
        known = self._windows[paging]
        if announced := allowance(headers):
            left, seconds = announced
            if known.until <= now or known.assumed:
                self._windows[paging] = _Window(left - self._in_flight, now + seconds)
            elif left <= known.left:  # otherwise our own count is the later one: answers arrive in any order
                self._windows[paging] = _Window(left, now + seconds)
        elif known.until <= now:
            requests, seconds = self._assumed
            self._windows[paging] = _Window(requests - 1 - self._in_flight, now + seconds, assumed=True)

    def _pause(self, until: float, now: float) -> None:
        minutes = math.ceil((until - now) / 60)
        if until - now > LONGEST_PAUSE:
            raise Overlong(f"asks for a pause of over {LONGEST_PAUSE // 60} minutes")
        if until - max(now, self._told_until) > _WORTH_TELLING:
            self._told_until = until
            log.info(f"Waiting up to {minutes} min for the rate limit of {self._name}.")
        self._changed.wait(until - now)


def allowance(headers: Mapping[str, str]) -> tuple[int, float] | None:
    """The requests left and the seconds until the reset, from Bluesky's headers or Mastodon's."""
    for prefix in ("ratelimit-", "x-ratelimit-"):
        left, seconds = headers.get(f"{prefix}remaining", ""), _seconds_until(headers.get(f"{prefix}reset"), headers)
        if left.isdecimal() and seconds is not None:
            return int(left[:18]), seconds + _ROUNDING
    return None


def retry_after(headers: Mapping[str, str]) -> float | None:
    return _seconds_until(headers.get("retry-after"), headers)


def _seconds_until(text: str | None, headers: Mapping[str, str]) -> float | None:
    """A delay as it is; a moment, by the server's clock where ours disagrees with it."""
    moment = _timestamp(text)
    if moment is None or moment < 1e9:
        return moment
    now, theirs = time.time(), _timestamp(headers.get("date"))
    if theirs is not None and not 0 <= now - theirs < 2:  # a Date is cut to the second
        now = theirs
    return max(moment - now, 0)


def _timestamp(text: str | None) -> float | None:
    if not text:
        return None
    try:
        if text.replace(".", "", 1).isdecimal():
            return float(text)
        return (datetime.fromisoformat(text) if text[0].isdigit() else parsedate_to_datetime(text)).timestamp()
    except (ValueError, OverflowError):
        return None
