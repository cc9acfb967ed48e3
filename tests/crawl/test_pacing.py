import time
from email.utils import formatdate

import pytest

from coterie.crawl import pacing
from coterie.crawl.failures import Overlong
from coterie.crawl.pacing import Pacer, allowance, retry_after
from tests.crawl.folders import collected
from tests.crawl.mocks import Bluesky, Mastodon, Person

NOW = 1_782_993_600  # 2026-07-02T12:00:00Z


@pytest.mark.parametrize("our_clock", [NOW, NOW - 3600, NOW + 3600])
def test_each_form_of_reset_is_read_by_the_servers_clock(monkeypatch, our_clock):
    monkeypatch.setattr(time, "time", lambda: our_clock)
    date = {"date": formatdate(NOW, usegmt=True)}
    assert allowance(date | {"ratelimit-remaining": "7", "ratelimit-reset": str(NOW + 300)}) == (7, 301)
    assert allowance(date | {"ratelimit-remaining": "7", "ratelimit-reset": "300"}) == (7, 301)
    assert allowance(date | {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "2026-07-02T12:05:00.5Z"}) == (0, 301.5)
    assert (
        retry_after(date | {"retry-after": formatdate(NOW + 9, usegmt=True)}) == retry_after({"retry-after": "9"}) == 9
    )


@pytest.mark.parametrize("text", ["", "soon", "nan", "-1", "1e999", "0000-00-00"])
def test_nonsense_in_a_header_is_passed_over(text):
    assert allowance({"ratelimit-remaining": "7", "ratelimit-reset": text}) is None
    assert allowance({"ratelimit-remaining": text, "ratelimit-reset": "7"}) is None


def requests_until_a_long_wait(pacer, headers, paging=False):
    for sent in range(100):
        try:
            pacer.start(paging)
        except Overlong:
            return sent
        pacer.finish(headers, paging)
    return None


def test_a_server_that_announces_no_limit_gets_the_assumed_one():
    assert requests_until_a_long_wait(Pacer("", assumed=(30, 9999)), {}) == 30


def test_late_answers_do_not_give_the_allowance_back():
    assert requests_until_a_long_wait(Pacer(""), {"ratelimit-remaining": "5", "ratelimit-reset": "9999"}) == 6


def test_first_pages_do_not_use_up_the_allowance_for_later_ones():
    pacer = Pacer("")
    pacer.start(paging=True)
    pacer.finish({"ratelimit-remaining": "5", "ratelimit-reset": "9999"}, paging=True)
    assert requests_until_a_long_wait(pacer, {}) is None
    assert requests_until_a_long_wait(pacer, {}, paging=True) == 5


def star(size):
    return {"ann": Person([f"fan{number}" for number in range(size)])} | {
        f"fan{n}": Person(["ann"]) for n in range(size)
    }


def test_several_requests_are_in_flight_within_the_announced_limit(serve, tmp_path):
    service = serve(Bluesky(star(19), delay=0.02, limit=(20, 1)))
    assert len(collected(service, "ann", tmp_path / "out", max_posts=0).nodes) == 20
    assert service.throttled == 0
    assert 1 < service.most_in_flight <= 8


def test_mastodons_second_limit_on_later_pages_is_kept_too(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(pacing, "_ROUNDING", 0.05)
    service = serve(Mastodon(star(11), page=1, limit=(20, 0.25), paging_limit=(8, 0.5)))
    assert len(collected(service, "ann", tmp_path / "out", max_posts=0).edges) == 22
    assert service.throttled == 0


def test_nothing_is_sent_while_a_retry_after_lasts(serve, tmp_path):
    service, moments = serve(Bluesky(star(1))), []

    def throttle_once(target, times):
        moments.append(time.monotonic())
        return len(moments) == 1 and (429, {"Retry-After": "0.3"}, {})

    service.interfere = throttle_once
    collected(service, "ann fan0", tmp_path / "out", concurrency=1)
    assert moments[1] - moments[0] >= 0.3
