"""`coterie topic`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from coterie.cli.arguments import CommunitiesFile, Input, Json, Names, Seed, reads_input
from coterie.cli.declaring import Argument, Option
from coterie.cli.output import say, show_json, show_table
from coterie.cli.themes import shortened
from coterie.errors import require
from coterie.progress import counted

if TYPE_CHECKING:
    from coterie.topics.topic import Topic

_FIGURES = ("posts", "reposts", "people", "posters", "share", "lift")
_HEADINGS = {"reposts": "of them reposts", "posters": "of those who post", "community_name": "name"}
_CAMPS_BY_PERIOD = 4


@reads_input
def topic(
    data: Input,
    communities: CommunitiesFile,
    query: Annotated[str, Argument(metavar="QUERY", help='Words, phrases or hashtags: "vaccine|#covid19".')],
    *,
    every: Annotated[
        str | None, Option(metavar="PERIOD", help="Also count by day, week, month, or a length such as 6h.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write a row per community (and period), or all as .json."),
    ] = None,
    names: Names = None,
    json: Json = False,
    top: Annotated[int, Option(metavar="N", help="Show the N communities and camps with most posts.")] = 10,
    labels: Annotated[bool, Option(help="Add each community's label, which takes longer.")] = False,
    seed: Seed = 0,
    reading: dict[str, Any],
) -> None:
    """Count who talks about some words or hashtags, by community, camp and period."""
    import coterie
    from coterie.api.inputs import check_outputs
    from coterie.topics.saving import write_topic

    require(top >= 0, "top", "0 or more", top)
    check_outputs([output], data, communities, reading, names)
    found = coterie.topic(data, communities, query, every=every, names=names, labels=labels, seed=seed, **reading)
    if output:
        write_topic(output, found)
    if found["posts"]:
        say(
            f"{found['posts']:,} of {counted(found['all_posts'], 'post')} match ({found['share']:.1%}), by "
            f"{found['people']:,} of {counted(found['posters'], 'account')}. Reposts: {found['reposts']:,}. "
            f"By accounts in no community or audience: {found['unplaced_posts']:,}."
        )
    if json:
        show_json(found)
    elif found["posts"] and str(output) != "-":
        show_topic(found, top)


def show_topic(found: "Topic", top: int) -> None:
    communities, camps = ([one for one in found[key] if one["posts"]] for key in ("communities", "camps"))
    name = [column for column in ("label", "community_name") if column in found.per_community.columns][:1]
    audience = ["audience_posts"] if found.per_community["audience_posts"].sum() else []
    _show(camps[:top], ["camp", "communities", *_FIGURES], "Camps, with their audiences")
    _show(communities[:top], ["community", *name, "camp", *_FIGURES, *audience], "Communities")
    examples = [(one["community"], post) for one in communities[:top] for post in one["examples"][:1]]
    if examples:
        rows = ((community, post["name"], shortened(post["text"])) for community, post in examples)
        show_table(("community", "member", "an example"), rows)
    if "periods" in found:
        by_camp = {
            f"camp {one['camp']} share": {row["period"]: row["share"] for row in one["periods"]}
            for one in camps[: min(top, _CAMPS_BY_PERIOD)]
        }
        periods = [row | {camp: by_camp[camp].get(row["period"]) for camp in by_camp} for row in found["periods"]]
        _show(periods, ["period", *_FIGURES, *by_camp], "Periods")
    if len(communities) > top:
        say(f"These are {top:,} of the {len(communities):,} communities with a match; see --top, --labels and -o.")


def _show(rows: list[dict[str, Any]], columns: list[str], title: str) -> None:
    if rows:
        headings = [_HEADINGS.get(column, column.replace("_", " ")) for column in columns]
        show_table(headings, ([row[column] for column in columns] for row in rows), title)
