"""`coterie bridges`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from coterie.cli.arguments import Input, Json, Names, Seed, reads_input
from coterie.cli.declaring import Argument, Option
from coterie.cli.output import deliver, show_table

if TYPE_CHECKING:
    from coterie.evidence.bridges import Bridges

_SIDES_SHOWN, _PEOPLE_SHOWN = 6, 10
_FIGURES = {
    "kind": "kind",
    "links": "links",
    "crossing_share": "crossing",
    "ei_index": "E-I",
    "rewired_ei_index": "rewired",
    "assortativity": "assortativity",
    "rewired_assortativity": "rewired",
}


@reads_input
def bridges(
    data: Input,
    communities: Annotated[
        str | None, Argument(metavar="[COMMUNITIES]", help="A communities file; not needed for an attribute.")
    ] = None,
    *,
    by: Annotated[str, Option(metavar="camp|community|ATTRIBUTE", help="What the sides are.")] = "camp",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write the mixing matrix, a row per cell.")
    ] = None,
    people: Annotated[Path | None, Option(metavar="FILE", help="Write everyone's brokerage.")] = None,
    names: Names = None,
    json: Json = False,
    seed: Seed = 0,
    reading: dict[str, Any],
) -> None:
    """Measure how links run between the sides, and rank who bridges them."""
    import coterie
    from coterie.api.inputs import check_outputs

    check_outputs([output, people], data, communities, reading, names)
    found = coterie.bridges(data, communities, by=by, names=names, seed=seed, **reading)
    deliver(found, [(output, found.mixing), (people, found.per_person)], _show_tables, json)


def _show_tables(found: "Bridges") -> None:
    show_table(list(_FIGURES.values()), found.per_kind.select(list(_FIGURES)).rows())
    _show_matrix(found)
    if found["directed"]:
        _show_people(found["brokers"], "outgoing", "Brokers: who links to several sides")
        _show_people(found["targets"], "incoming", "Targets: whom several sides link to, which bridges nothing")
    else:
        _show_people(found["brokers"], "outgoing", "Brokers: who is linked with several sides")


def _show_matrix(found: "Bridges") -> None:
    sides = sorted(found["sides"], key=lambda side: -side["people"])[:_SIDES_SHOWN]
    links = {(cell["source"], cell["target"]): cell["links"] for cell in found["mixing"] if cell["kind"] == "all"}
    names = [_side(side) for side in sides]
    rows = (
        (name, source["people"], *(links.get((source["side"], target["side"]), 0) for target in sides))
        for name, source in zip(names, sides, strict=True)
    )
    rest = f" (the largest {len(sides)} of {len(found['sides']):,}; -o writes all)" * (len(found["sides"]) > len(sides))
    show_table((found["by"], "people", *(f"to {name}" for name in names)), rows, f"Links between the sides{rest}")


def _show_people(people: list[dict[str, Any]], way: str, title: str) -> None:
    if not people:
        return
    columns = {f"{way}_brokerage": "brokerage", f"{way}_links": "links", f"{way}_crossing": "of them crossing"}
    if way == "outgoing" and "repost_brokerage" in people[0]:
        columns["repost_brokerage"] = "brokerage by reposts alone"
    rows = ((one["name"], _side(one), *map(one.get, columns)) for one in people[:_PEOPLE_SHOWN])
    show_table(("who", "side", *columns.values()), rows, title)


def _side(row: dict[str, Any]) -> str:
    return str(row.get("side_name") or row["side"])
