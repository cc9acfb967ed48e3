"""`coterie compare`."""

from typing import Annotated, Any

import typer

from coterie.cli.arguments import Desirable, Input, Scheduler, Seed, Truth, reads_input
from coterie.cli.studies import HoldOut, MemoryLimit, Repeats, StudyFolder, Threads, TimeLimit, show_study
from coterie.sizes import HUMAN_SIZE
from coterie.study.jobs import DEFAULT_SECONDS

_METHODS = (
    "Methods with their options, such as flow,caa:grow=0.9,infomap:split=150; also the sets paper, all and "
    "default, which is those that suit the network."
)


@reads_input
def compare(
    data: Input,
    output: StudyFolder,
    methods: Annotated[list[str] | None, typer.Option("--methods", "-m", metavar="LIST", help=_METHODS)] = None,
    communities: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Another tool's result to include; may be repeated.")
    ] = None,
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
    """Run several methods under the same limits, and write a report."""
    from coterie.api.studying import compare

    study = compare(
        data,
        methods or "default",
        communities=communities,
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
