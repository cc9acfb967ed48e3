"""The pace and the memory of `coterie collect`, against a loopback mock of Bluesky that takes 100 ms to answer."""

import functools
import json
import random
import tempfile
import time
from pathlib import Path

from benchmarks.harness import COTERIE, arguments, measure_process, table, targets
from tests.crawl.mocks import Bluesky, Person, serving

DELAY = 0.1
TIGHT_LIMIT = (600, 10)  # requests and seconds: less than eight in flight would use
AMPLE_LIMIT = (1_000_000, 300)


class Crowd:
    """People made on demand. Each follows 50 others and has 5 posts; one in a hundred keeps a list."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.get = functools.lru_cache(size)(self._person)

    def __getitem__(self, name: str) -> Person:
        return self.get(name)

    def _person(self, name: str) -> Person:
        number = int(name[-9:])
        rng = random.Random(number)
        follows = [_name(other) for other in rng.sample(range(self.size), 50)]
        tags = [f"topic{rng.randrange(5000)}" for _ in range(5)]
        posts = [(f"{'Some words of a post. ' * 6}#{tag}", [tag]) for tag in tags]
        return Person(follows, posts, lists={} if number % 100 else {"Favourites": follows})


def _name(number: int) -> str:
    return f"{'x' * 15}{number:09}"  # as long as the identifier in a real DID


def collect(accounts: int, concurrency: int, limit: tuple[int, int], *options: str) -> dict[str, float]:
    """The pace is taken at the mock, from its first answer to its last, so that starting Python does not count."""
    moments: list[float] = []
    mock = Bluesky(Crowd(max(accounts + accounts // 10, 1000)), delay=DELAY, limit=limit)
    mock.interfere = lambda target, times: moments.append(time.perf_counter())
    with serving(mock), tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "out")
        sizes = ("--max-accounts", accounts, "--concurrency", concurrency)
        call = ("collect", "bluesky", mock.key(_name(0)), "--host", mock.url, *sizes, *options, "-o", output)
        seconds, memory = measure_process(*COTERIE, *call)
        counts = json.loads((output / "manifest.json").read_text())["counts"]
    if counts["accounts"] != accounts:
        raise RuntimeError(f"collected {counts['accounts']} accounts of {accounts}")
    return {
        "accounts": accounts,
        "links": counts["links"],
        "in flight": concurrency,
        "requests a second": (len(moments) - 1) / (moments[-1] - moments[0]),
        "429s": mock.throttled,
        "seconds": seconds,
        "peak MiB": memory,
    }


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--accounts", type=int, default=100_000, help="the size of the run that measures memory")
    parser.add_argument("--anonymize", action="store_true", help="anonymise that run")
    given = parser.parse_args()
    alone, together = collect(25, 1, TIGHT_LIMIT), collect(min(given.accounts, 600), 8, TIGHT_LIMIT)
    large = collect(given.accounts, 64, AMPLE_LIMIT, *["--anonymize"] * given.anonymize)
    table(
        "Collecting from a mock with 100 ms of delay", list(alone), (run.values() for run in (alone, together, large))
    )
    targets(
        [
            ("pace over one request at a time", together["requests a second"] / alone["requests a second"], ">=", 4),
            ("requests over the announced limit", together["429s"] + large["429s"], "<=", 0),
            (f"peak MiB for {given.accounts:,} accounts", large["peak MiB"], "<=", 500),
        ]
    )


if __name__ == "__main__":
    main()
