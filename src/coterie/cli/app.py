"""The list of commands, and how faults become exit statuses."""

import atexit
import errno
import gc
import os
import sys
from importlib import import_module
from threading import Event
from typing import Any, NoReturn

import click

from coterie import __version__
from coterie.cli.declaring import command_of
from coterie.cli.memory_limit import go_on_in_a_child
from coterie.cli.output import attach_display, say
from coterie.errors import InputError, OptionError, speaking_in

COMMANDS = (
    "demo",
    "detect",
    "score",
    "validate",
    "themes",
    "topic",
    "bridges",
    "around",
    "report",
    "export",
    "describe",
    "track",
    "compare",
    "sweep",
    "convert",
    "generate",
    "collect",
    "methods",
)
_INTERRUPTED = 130
_OUT_OF_MEMORY = "out of memory; use a machine with more, or cut the network with --min-degree or --min-weight"


class _Commands(click.Group):
    """Only the command that is asked for is imported and built."""

    def list_commands(self, context: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        for wanted in {name} if name in COMMANDS else COMMANDS:  # Click suggests the nearest of those that it has
            if wanted not in self.commands:
                self.add_command(command_of(getattr(import_module(f"coterie.cli.{wanted}"), wanted)))
        return self.commands.get(name)

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except KeyboardInterrupt:  # to which Click would give the status of any other failure
            sys.exit(_INTERRUPTED)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, message="coterie %(version)s", help="Show the version.")
@click.pass_context
def app(context: click.Context) -> None:
    """Find communities of human size in a social network, say what each is about, and compare methods."""
    command = app.commands[str(context.invoked_subcommand)]
    flags = (flag for option in command.params for flag in option.opts if flag.startswith("--"))
    context.with_resource(speaking_in({flag.removeprefix("--").replace("-", "_"): flag for flag in flags}))


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    attach_display()
    succeeded = Event()
    try:
        if arguments is None:  # the process is ours alone
            go_on_in_a_child()
            os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # or its idle threads spin for long on our cores
            atexit.register(_leave_at_once, succeeded)  # before any other, so that it runs last
        try:
            app(arguments, prog_name="coterie", windows_expand_args=False)  # patterns are ours to expand
        finally:
            if sys.stdout is not None:
                sys.stdout.flush()  # at exit, a full disk would go unreported
    except InputError as fault:
        _fail(str(fault), 2 if isinstance(fault, OptionError) else 1)
    except MemoryError:
        _fail(_OUT_OF_MEMORY, 1)
    except BrokenPipeError:
        _drop_output()
        sys.exit(1)
    except OSError as fault:
        if fault.errno == errno.ENOMEM:
            _fail(_OUT_OF_MEMORY, 1)
        if fault.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        _fail(f"cannot write {fault.filename or 'the output'}: {fault.strerror}; make room, or choose another place", 1)
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            say("Interrupted.")
            os._exit(_INTERRUPTED)  # files are tidied by now; a normal exit would wait for kernels that still run
        if not stop.code:
            succeeded.set()
        raise


def _leave_at_once(succeeded: Event) -> None:
    """Spare a finished command the time that Python takes to free every module and kernel."""
    if succeeded.is_set():
        os._exit(0)  # standard output is flushed, and all else is closed


def _fail(message: str, status: int) -> NoReturn:
    say(f"error: {message}")
    _drop_output()
    sys.exit(status)


def _drop_output() -> None:
    """What standard output will not take would make Python complain again at exit."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
