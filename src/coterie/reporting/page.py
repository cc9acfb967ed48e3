"""The report: one HTML file that needs no network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from coterie.communities import Communities
from coterie.network import Network
from coterie.reporting.runs import Run
from coterie.sizes import HUMAN_SIZE, Size


def write_report(
    path: Path,
    network: Network,
    runs: Sequence[Run],
    *,
    title: str | None = None,
    truth: Communities | None = None,
    desirable: Size = HUMAN_SIZE,
    left_out: Mapping[str, str] | None = None,
    held_out: bool = False,
    figures: Path | None = None,
    seed: int = 0,
) -> None:
    """Write the report on one result, a comparison or a sweep, whichever `runs` are.

    `network` is the whole one, with all its tags. `truth` and `desirable` are those that the runs were scored with.
    `left_out` gives the reason for each method that was not run. `held_out` says that the runs' themes were measured on
    tags that no method saw. `figures` is a folder for each figure as SVG and PNG, and its data as CSV; files of an
    earlier report in it are replaced.
    """
    raise NotImplementedError
