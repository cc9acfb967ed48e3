"""A command is a function whose annotations declare its arguments and options. This makes Click's command of it.

Typer does the same, but loads Pydantic at every start, which takes as long as loading all of our kernels.
"""

import inspect
from collections.abc import Callable
from types import UnionType
from typing import Any, get_args, get_origin

import click


class Argument:
    """A positional parameter. It is required if it has no default, and takes all that remain if it is a list."""

    def __init__(self, *, metavar: str, help: str) -> None:
        self.metavar, self.help = metavar, help

    def for_click(self, name: str, kind: type, several: bool, **settings: Any) -> click.Parameter:
        count = -1 if several else 1
        return click.Argument([name], type=kind, nargs=count, metavar=self.metavar, help=self.help, **settings)


class Option:
    """A named parameter. With no `flags` it is `--its-name`, and a `bool` also has `--no-its-name`."""

    def __init__(self, *flags: str, metavar: str | None = None, help: str) -> None:
        self.flags, self.metavar, self.help = flags, metavar, help

    def for_click(self, name: str, kind: type, several: bool, **settings: Any) -> click.Parameter:
        spelled = name.replace("_", "-")
        flags = self.flags or [f"--{spelled}/--no-{spelled}" if kind is bool else f"--{spelled}"]
        settings |= {"is_flag": True} if kind is bool else {"type": kind, "multiple": several}
        return click.Option([name, *flags], metavar=self.metavar, help=self.help, show_default=True, **settings)


def command_of(function: Callable[..., None]) -> click.Command:
    parameters = [_declared(parameter) for parameter in inspect.signature(function).parameters.values()]
    return click.Command(function.__name__, callback=function, params=parameters, help=function.__doc__)


def _declared(parameter: inspect.Parameter) -> click.Parameter:
    """Of `Annotated[KIND, declaration]`, where the kind may be `list[KIND]`, and either may be `| None`."""
    kind, declaration = get_args(parameter.annotation)
    if get_origin(kind) is UnionType:
        kind = get_args(kind)[0]
    settings = {"required": True} if parameter.default is parameter.empty else {"default": parameter.default}
    if get_origin(kind) is list:
        return declaration.for_click(parameter.name, *get_args(kind), True, callback=_as_list, **settings)
    return declaration.for_click(parameter.name, kind, False, **settings)


def _as_list(_context: click.Context, _parameter: click.Parameter, values: tuple[Any, ...] | None) -> list[Any] | None:
    return list(values) if values else None
