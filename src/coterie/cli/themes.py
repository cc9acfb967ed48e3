"""`coterie themes`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from coterie.cli.arguments import CommunitiesFile, Desirable, Input, Json, Names, Seed, reads_input
from coterie.cli.declaring import Option
from coterie.cli.output import say, show_json, show_table

if TYPE_CHECKING:
    from coterie.topics.themes import Themes

_SHOWN = 20
_POST_CHARACTERS = 200
_FIGURES = {
    "themed_coverage": "people in a desirable community with a theme",
    "themed_coverage_at_half": "  ... that half of its members use",
    "themed_coverage_at_all": "  ... that all of its members use",
    "solid_themed_coverage": "  ... and the verdict solid",
    "themed_share": "communities of 10-150 with a theme",
    "themed_share_at_half": "  ... that half of their members use",
    "themed_share_at_all": "  ... that all of their members use",
    "themed_share_sample": "  ... in a sample of 50",
    "similarity": "mean tag similarity between members",
}


@reads_input
def themes(
    data: Input,
    communities: CommunitiesFile,
    *,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write a row per community, or all as .json.")
    ] = None,
    people: Annotated[Path | None, Option(metavar="FILE", help="Write each person's top 10 tags.")] = None,
    names: Names = None,
    json: Json = False,
    top: Annotated[int | None, Option(metavar="N", help="Print only the N largest communities (a table: 20).")] = None,
    tags: Annotated[
        str | None,
        Option(metavar="WHICH", help="hashtags, words, all, a column, or the start of attributes' names."),
    ] = None,
    least_share: Annotated[float, Option(metavar="X", help="The share of members that a theme needs.")] = 0.25,
    labels: Annotated[bool, Option(help="Label communities, and pick members and posts.")] = True,
    desirable: Desirable = "4-150",
    seed: Seed = 0,
    reading: dict[str, Any],
) -> None:
    """Say what each community is about: hashtag themes, a label, central members and typical posts."""
    from coterie.api.inputs import check_outputs
    from coterie.api.themes import themes as find
    from coterie.topics.saving import write_themes
    from coterie.writers.tables import write_table

    check_outputs([output, people], data, communities, reading, names)
    choices = {"labels": labels, "tags": tags, "least_share": least_share, "desirable": desirable, "seed": seed}
    top = _SHOWN if top is None and not json else top
    found = find(data, communities, names=names, top=top, **choices, **reading)  # type: ignore[arg-type]
    if output:
        write_themes(output, found)
    if people:
        write_table(found.person_tags, people)
    if json:
        show_json(found)
    elif "-" not in (str(output), str(people)):
        show_themes(found)


def show_themes(found: "Themes") -> None:
    listed = found["communities"]
    known = ("community", "size", *["audience"] * any(one["audience"] for one in listed), "verdict")
    columns = (*known, "label", "rests on", "themes: members who use them", "central members")
    show_table(columns, ((*(one[key] for key in known), *_described(one)) for one in listed))
    if posts := [
        (one["community"], post["name"], shortened(post["text"])) for one in listed for post in one.get("posts", ())[:1]
    ]:
        show_table(("community", "member", "a typical post"), posts)
    if found["themed_coverage"] is not None:
        rows = ((meaning, found[key], found["shuffled"][key]) for key, meaning in _FIGURES.items())
        show_table(("figure", "found", "shuffled"), rows)
    if len(listed) < len(found.per_community):
        say(f"These are the {len(listed):,} largest of {len(found.per_community):,}; see --top, --json and -o.")


def _described(community: dict[str, Any]) -> tuple[str, ...]:
    themes = ", ".join(f"{one['tag']} {one['people']}/{community['tag_users']}" for one in community["themes"][:3])
    central = ", ".join(member["name"] for member in community.get("central", ())[:3])
    basis = f"{community['label_people']} of {community['posters']} who post" if community.get("label_people") else "-"
    return community.get("label", "-"), basis, themes or "-", central or "-"


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _POST_CHARACTERS else f"{text[:_POST_CHARACTERS]}…"
