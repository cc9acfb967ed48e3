"""Find communities of human size in a social network, say what each is about, and compare methods fairly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coterie.errors import InputError, OptionError

if TYPE_CHECKING:
    from coterie.api.collecting import collect
    from coterie.api.converting import convert
    from coterie.api.describing import describe
    from coterie.api.detecting import consensus, detect
    from coterie.api.exporting import export
    from coterie.api.generating import generate
    from coterie.api.reading import read, read_communities
    from coterie.api.reporting import report
    from coterie.api.scoring import score
    from coterie.api.studying import compare, sweep
    from coterie.api.theming import themes
    from coterie.communities import Communities
    from coterie.network import Network

__version__ = "0.1.0"
__all__ = [
    "Communities",
    "InputError",
    "Network",
    "OptionError",
    "collect",
    "compare",
    "consensus",
    "convert",
    "describe",
    "detect",
    "export",
    "generate",
    "read",
    "read_communities",
    "report",
    "score",
    "sweep",
    "themes",
]

# Loaded on first use, so that importing the package costs nothing.
_HOMES = {
    "Communities": "communities",
    "Network": "network",
    "collect": "api.collecting",
    "compare": "api.studying",
    "consensus": "api.detecting",
    "convert": "api.converting",
    "describe": "api.describing",
    "detect": "api.detecting",
    "export": "api.exporting",
    "generate": "api.generating",
    "read": "api.reading",
    "read_communities": "api.reading",
    "report": "api.reporting",
    "score": "api.scoring",
    "sweep": "api.studying",
    "themes": "api.theming",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'coterie' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"coterie.{_HOMES[name]}"), name)
        return globals()[name]


def __dir__() -> list[str]:
    return __all__
