"""Why a request gave nothing. The text of each is a fixed phrase, fit for the manifest."""


class Failure(Exception):
    """No usable answer, and asking again would not help."""


class Refusal(Failure):
    """The server answered with a 4xx status other than 429."""

    def __init__(self, status: int, explanation: str) -> None:
        super().__init__(f"refused with HTTP {status}")
        self.status, self.explanation = status, explanation


class Trouble(Failure):
    """A fault that may pass: no answer, a 5xx status, a malformed reply."""


class Unreachable(Trouble):
    """No connection could be made, or no answer came in time."""


class Throttled(Trouble):
    """The server answered 429."""


class Overlong(Failure):
    """The server wants a longer pause than is worth sitting through."""
