"""One polite GET: paced, retried a bounded number of times, and kept to the origin it was meant for."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx
import orjson
import tenacity

from coterie import __version__
from coterie.crawl import addresses
from coterie.crawl.addresses import is_this_machine, origin_of, token_for
from coterie.crawl.failures import Failure, Refusal, Throttled, Trouble, Unreachable
from coterie.crawl.pacing import Pacer

USER_AGENT = f"coterie/{__version__} (automated collector of public follows, for community detection)"
ATTEMPTS = 5
ATTEMPTS_WHEN_THROTTLED = 9
FIRST_BACK_OFF = 0.5  # seconds; it doubles with each attempt
LARGEST_REPLY = 16 * 2**20
_MOST_REDIRECTS = 3
# What reading JSON of another shape raises.
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, httpx.InvalidURL)

Result = TypeVar("Result")


@dataclass(frozen=True)
class Reply:
    body: Any
    next_page: str | None = None  # from the Link header; not checked


class Client:
    """Shared by all threads. Only requests to `host` carry its token, and only they may go to a private address."""

    def __init__(self, host: str, *, timeout: float) -> None:
        token = token_for(host)
        self.host, self.has_token, self._timeout = host, bool(token), timeout
        headers = {"User-Agent": USER_AGENT, "Accept": "application/json"}
        limits = httpx.Timeout(timeout, connect=min(timeout, 10))
        self._others = httpx.Client(headers=headers, timeout=limits, transport=addresses.public_transport())
        self._own = httpx.Client(
            headers=headers | ({"Authorization": f"Bearer {token}"} if token else {}),
            timeout=limits,
            limits=httpx.Limits(max_connections=None),
            trust_env=not is_this_machine(host),  # no proxy can reach this machine's own server
        )
        self._pacers = {host: Pacer(host, (math.inf, 300))} if is_this_machine(host) else {}
        self._closed = threading.Event()

    def get(self, url: str, read: Callable[[Reply], Result], *, patient: bool = True) -> Result:
        """What `read` makes of the answer. A reply that it cannot read counts as a passing fault."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Trouble),
            stop=lambda state: self._closed.is_set() or state.attempt_number >= _attempts(state, patient),
            wait=tenacity.wait_exponential(FIRST_BACK_OFF) + tenacity.wait_random(0, FIRST_BACK_OFF),
            before_sleep=lambda state: self._hold_back_others(url, state),
            sleep=self._sleep,
            reraise=True,
        )
        return retrying(self._attempt, httpx.URL(url), read)

    def close(self) -> None:
        self._closed.set()
        for pacer in list(self._pacers.values()):
            pacer.close()
        self._own.close()
        self._others.close()

    def _sleep(self, seconds: float) -> None:
        self._closed.wait(seconds)

    def _hold_back_others(self, url: str, state: tenacity.RetryCallState) -> None:
        if _was_throttled(state):
            self._pacer(origin_of(httpx.URL(url))).hold(state.upcoming_sleep)

    def _pacer(self, origin: str) -> Pacer:
        return self._pacers.get(origin) or self._pacers.setdefault(origin, Pacer(origin))

    def _attempt(self, url: httpx.URL, read: Callable[[Reply], Result]) -> Result:
        response, content = self._follow(url)
        if response.status_code == 429:
            raise Throttled("too many requests (HTTP 429)")
        if response.is_server_error or response.status_code == 408:
            raise Trouble(f"server error (HTTP {response.status_code})")
        if response.is_client_error:
            raise Refusal(response.status_code, content[:500].decode(errors="replace"))
        try:
            return read(Reply(orjson.loads(content), response.links.get("next", {}).get("url")))
        except MISSHAPEN as fault:
            raise Trouble("malformed reply") from fault

    def _follow(self, url: httpx.URL) -> tuple[httpx.Response, bytes]:
        origin = origin_of(url)
        for _ in range(_MOST_REDIRECTS + 1):
            response, content = self._send(url, origin)
            if response.next_request is None:
                return response, content
            url = response.next_request.url
            if origin_of(url) != origin or url.userinfo:
                raise Failure("redirects to another origin")
        raise Failure("redirects in a loop")

    def _send(self, url: httpx.URL, origin: str) -> tuple[httpx.Response, bytes]:
        pacer, paging, headers = self._pacer(origin), b"max_id=" in url.query, None
        pacer.start(paging)
        try:
            deadline = time.monotonic() + self._timeout
            with (self._own if origin == self.host else self._others).stream("GET", url) as response:
                headers = response.headers
                return response, _content(response, deadline)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as fault:
            untrusted = "CERTIFICATE_VERIFY_FAILED" in str(fault)
            raise Unreachable("its certificate is not trusted" if untrusted else "cannot be reached") from fault
        except httpx.TimeoutException as fault:
            raise Unreachable("timed out") from fault
        except (httpx.HTTPError, httpx.InvalidURL) as fault:
            raise Trouble("broken reply") from fault
        finally:
            pacer.finish(headers, paging)


def _content(response: httpx.Response, deadline: float) -> bytes:
    """httpx limits neither the size of a reply nor the time that one may take if it keeps trickling."""
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > LARGEST_REPLY:
            raise Failure(f"reply over {LARGEST_REPLY >> 20} MiB")
        if time.monotonic() > deadline:
            raise Unreachable("timed out")
    return bytes(content)


def _was_throttled(state: tenacity.RetryCallState) -> bool:
    return state.outcome is not None and isinstance(state.outcome.exception(), Throttled)


def _attempts(state: tenacity.RetryCallState, patient: bool) -> int:
    return ATTEMPTS_WHEN_THROTTLED if _was_throttled(state) else ATTEMPTS if patient else 2
