"""How lower layers tell the user what is going on. The library is silent; the command attaches a display."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Update = Callable[[int, int], None]
Display = Callable[[str], AbstractContextManager[Update]]

log = logging.getLogger("coterie")
display: ContextVar[Display | None] = ContextVar("display", default=None)


@contextmanager
def bar(title: str) -> Iterator[Update]:
    """Yield `update(done, total)` for a long job."""
    show = display.get()
    with show(title) if show else nullcontext(lambda done, total: None) as update:
        yield update


def counted(count: int, one: str, many: str = "") -> str:
    """A number with its noun: "1 link", "1,200 links"."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
