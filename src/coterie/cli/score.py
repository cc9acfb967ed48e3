"""`coterie score`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from coterie.cli.arguments import CommunitiesFile, Desirable, Input, Json, Names, Truth, reads_input
from coterie.cli.declaring import Option
from coterie.cli.output import show_json, show_table

if TYPE_CHECKING:
    from coterie.evidence.scores import Scores
    from coterie.metrics.agreement import TruthScope


@reads_input
def score(
    data: Input,
    communities: CommunitiesFile,
    truth: Truth = None,
    truth_scope: Annotated[
        str, Option(metavar="covered|all", help="Compare the people whom the truth covers, or everyone.")
    ] = "covered",
    desirable: Desirable = "4-150",
    names: Names = None,
    json: Json = False,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write a row for each community here.")
    ] = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Measure communities, and compare them with a truth."""
    import coterie
    from coterie.api.inputs import check_outputs
    from coterie.writers.tables import write_table

    check_outputs([output], data, communities, reading, truth, names)
    scope = cast("TruthScope", truth_scope)
    scores = coterie.score(
        data, communities, names=names, truth=truth, truth_scope=scope, desirable=desirable, **reading
    )
    if output:
        write_table(scores.per_community, output)
    if json:
        show_json(scores)
        return
    show_scores(scores)
    bands, largest = scores.per_band, scores.per_community.head(10)
    show_table(_spaced(bands.columns), bands.rows(), "By size")
    show_table(_spaced(largest.columns), largest.rows(), "The largest communities (-o FILE writes them all)")


def show_scores(scores: "Scores") -> None:
    show_table(("measure", "value"), zip(_spaced(list(scores.overall)), scores.overall.values(), strict=True))


def _spaced(names: list[str]) -> list[str]:
    return [name.replace("_", " ") for name in names]
