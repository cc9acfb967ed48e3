"""What `coterie compare` and `coterie sweep` share."""

from typing import TYPE_CHECKING, Annotated

import typer

from coterie.cli.output import say, show_table

if TYPE_CHECKING:
    from coterie.study.result import Study

StudyFolder = Annotated[
    str, typer.Option("--output", "-o", metavar="DIR", help="The study folder. The same call again resumes it.")
]
Repeats = Annotated[int, typer.Option(metavar="N", help="Run each method on so many seeds.")]
TimeLimit = Annotated[float, typer.Option(metavar="SECONDS", help="The time that one run may take; inf for no limit.")]
MemoryLimit = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="The memory of one run, such as 4GB; by default most of what is free."),
]
Threads = Annotated[int | None, typer.Option(metavar="N", help="Threads for our methods; by default one per core.")]
HoldOut = Annotated[bool, typer.Option(help="Hide half of the tags from methods, and measure themes on that half.")]


def show_study(study: "Study") -> None:
    show_table(*study.overview())
    for remark in study.run_remarks():
        say(remark)
    say(f"{study.headline()}. The report is {study.folder}/report.html.")
