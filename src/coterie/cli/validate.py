"""`coterie validate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from coterie.cli.arguments import (
    CommunitiesFile,
    Desirable,
    Input,
    Json,
    Names,
    Seed,
    Settings,
    reads_input,
    settings_given,
)
from coterie.cli.declaring import Option
from coterie.cli.output import deliver, show_table

if TYPE_CHECKING:
    from coterie.evidence.validation import Validation

_BESIDE_CHANCE = (
    ("people in a solid community of desirable size", "solid_coverage", "rewired_solid_coverage"),
    ("modularity", "modularity", "rewired_modularity"),
    ("hidden links inside a community", "held_out_share", "held_out_chance"),
    ("hidden links inside a camp", "camp_held_out_share", "camp_held_out_chance"),
)


@reads_input
def validate(
    data: Input,
    communities: CommunitiesFile,
    *,
    method: Annotated[
        str | None, Option("--method", "-m", metavar="METHOD", help="The one to rerun, if no record names it.")
    ] = None,
    size: Annotated[str | None, Option(metavar="MIN-MAX|any", help="That method's bounds.")] = None,
    settings: Settings = None,
    runs: Annotated[int, Option(metavar="N", help="How many runs hide a tenth of the links.")] = 20,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write each community's verdict and stability."),
    ] = None,
    people: Annotated[Path | None, Option(metavar="FILE", help="Write each person's confidence.")] = None,
    names: Names = None,
    json: Json = False,
    desirable: Desirable = "4-150",
    seed: Seed = 0,
    threads: Annotated[int | None, Option(metavar="N", help="The default is one per core.")] = None,
    reading: dict[str, Any],
) -> None:
    """Say which communities are real, and how sure each person's place is."""
    import coterie
    from coterie.api.inputs import check_outputs

    check_outputs([output, people], data, communities, reading, names)
    options: dict[str, Any] = {"runs": runs, "desirable": desirable, "names": names, "seed": seed, "threads": threads}
    options |= {**({} if size is None else {"size": size}), **settings_given(settings), **reading}
    checked = coterie.validate(data, communities, method, **options)  # type: ignore[arg-type]  # it checks the name
    deliver(checked, [(output, checked.per_community), (people, checked.per_person)], _show_tables, json)


def _show_tables(checked: "Validation") -> None:
    rows = ((meaning, checked[found], checked[chance]) for meaning, found, chance in _BESIDE_CHANCE)
    show_table(("figure", "found", "by chance"), rows)
    largest = checked.per_community.head(10)
    show_table(largest.columns, largest.rows(), "The largest communities (-o FILE writes them all)")
