"""`coterie sweep`."""

from typing import Annotated, Any

import typer

from coterie.cli.arguments import (
    Desirable,
    Input,
    MethodName,
    Scheduler,
    Seed,
    Settings,
    Truth,
    reads_input,
    settings_given,
)
from coterie.cli.studies import HoldOut, MemoryLimit, Repeats, StudyFolder, Threads, TimeLimit, show_study
from coterie.errors import require
from coterie.methods.table import DEFAULT_METHOD
from coterie.sizes import HUMAN_SIZE
from coterie.study.jobs import DEFAULT_SECONDS

Vary = Annotated[
    list[str], typer.Option(metavar="NAME=V1,V2,...", help="An option and its values; repeat it for a grid.")
]


@reads_input
def sweep(
    data: Input,
    output: StudyFolder,
    vary: Vary,
    method: MethodName = DEFAULT_METHOD,
    settings: Settings = None,
    truth: Truth = None,
    repeats: Repeats = 1,
    seed: Seed = 0,
    desirable: Desirable = str(HUMAN_SIZE),
    hold_out: HoldOut = True,
    time_limit: TimeLimit = DEFAULT_SECONDS,
    memory_limit: MemoryLimit = None,
    threads: Threads = None,
    scheduler: Scheduler = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Run one method over a grid of its options, and write a report."""
    from coterie.api.studying import sweep

    study = sweep(
        data,
        (method, settings_given(settings)),
        vary=_axes(vary),
        truth=truth,
        repeats=repeats,
        seed=seed,
        desirable=desirable,
        hold_out=hold_out,
        time_limit=time_limit,
        memory_limit=memory_limit,
        threads=threads,
        scheduler=scheduler,
        output=output,
        **reading,
    )
    show_study(study)


def _axes(vary: list[str]) -> dict[str, str]:
    axes: dict[str, str] = {}
    for axis in vary:
        require("=" in axis, "--vary", "NAME=V1,V2,...", axis)
        name, values = axis.split("=", 1)
        axes[name] = f"{axes.get(name, '')},{values}"
    return axes
