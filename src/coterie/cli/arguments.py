"""Arguments that several commands share."""

import functools
import inspect
import signal
from collections.abc import Callable, Iterable
from dataclasses import Field, fields
from typing import Annotated, Any

from coterie.cli.declaring import Argument, Option
from coterie.errors import require
from coterie.methods.registry import METHODS
from coterie.readers.options import READ_OPTIONS, ReadOptions

Input = Annotated[
    str, Argument(metavar="INPUT", help="A file, a data-set folder, a quoted pattern, or - for standard input.")
]
CommunitiesFile = Annotated[str, Argument(metavar="COMMUNITIES", help="A communities file, ours or another's.")]
MethodName = Annotated[str, Option("--method", "-m", metavar="METHOD", help=f"One of {', '.join(METHODS)}.")]
Settings = Annotated[
    list[str] | None, Option("--set", metavar="NAME=VALUE", help="An option of the method; may be repeated.")
]
Truth = Annotated[str | None, Option(metavar="FILE", help="Known communities to compare with.")]
Names = Annotated[
    str | None, Option(metavar="FILE", help="Your own names, as a table of community,name; they replace labels.")
]
Desirable = Annotated[str, Option(metavar="MIN-MAX", help="The sizes that count as desirable.")]
Seed = Annotated[int, Option(metavar="N", help="The seed of every random choice.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Spread the work over this Dask cluster.")]


def settings_given(settings: Iterable[str] | None) -> dict[str, str]:
    """The names and values of `--set NAME=VALUE`."""
    for setting in settings or ():
        require("=" in setting, "--set", "NAME=VALUE", setting)
    return dict(setting.split("=", 1) for setting in settings or ())


def reads_input(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command every reading option. Its parameter `reading` receives those that the user gave."""

    @functools.wraps(command)
    def with_reading(**arguments: Any) -> None:
        _keep_waits_interruptible()
        given = {name: arguments.pop(name) for name in READ_OPTIONS}
        command(**arguments, reading={name: value for name, value in given.items() if value is not None})

    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "reading"]
    with_reading.__signature__ = inspect.Signature([*own, *map(_parameter, fields(ReadOptions))])  # type: ignore[attr-defined]
    with_reading.__annotations__ = {}
    return with_reading


def _keep_waits_interruptible() -> None:
    """Importing Polars makes the system resume a wait that Ctrl-C interrupts, such as one for standard input."""
    import polars  # noqa: F401

    if hasattr(signal, "siginterrupt"):
        signal.siginterrupt(signal.SIGINT, True)


def _parameter(option: Field[Any]) -> inspect.Parameter:
    flag = option.name.replace("_", "-")
    kind = next((kind for kind in (bool, int, float) if option.type in (kind, kind | None)), str)
    declared = Option(
        f"--{flag}/--no-{flag}" if option.type == bool | None else f"--{flag}",
        metavar=option.metadata["metavar"] or None,
        help=option.metadata["help"],
    )
    annotation = Annotated[kind | None, declared]  # type: ignore[valid-type]
    return inspect.Parameter(option.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
