"""`coterie demo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from coterie.cli.declaring import Option
from coterie.cli.output import show_table

if TYPE_CHECKING:
    import polars as pl

    from coterie.history.result import History
    from coterie.topics.themes import Themes

_SHOWN = {"solid": 6, "audience": 2, "unproven": 2}


def demo(
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="DIR", help="A new folder to keep it all in; else a temporary one."),
    ] = None,
) -> None:
    """Try Coterie on synthetic posts: find communities, judge, label and track them, and write the reports."""
    import logging
    import tempfile

    import coterie
    from coterie.evidence.verdicts import judge
    from coterie.progress import log
    from coterie.synthetic.showcase import STORY, showcase
    from coterie.writers.atomic import check_writable
    from coterie.writers.communities import write_communities
    from coterie.writers.dataset_folder import write_folder

    folder = output or Path(tempfile.mkdtemp(prefix="coterie-demo-"))
    check_writable(folder, folder=True)
    log.setLevel(logging.WARNING)  # each step's own summary would drown the story
    planted = showcase()
    tables = {"posts": planted.posts, "truth": planted.truth}
    write_folder(folder, tables, directed=True, manifest={"source": "synthetic"})
    _tell(f"These {len(planted.posts):,} posts are synthetic: no account in them is real. {STORY}")

    posts = folder / "posts.csv"
    network = coterie.read(posts)
    found = coterie.detect(network)
    write_communities(folder / "communities.csv", network, found)
    _tell(f"1. From the links alone, `detect` finds {found.headline()}.")
    _tell(f"2. Any method finds groups in noise, so each gets a verdict. {judge(network, found).headline()}.")
    _tell("3. `themes` says what each is about. The largest of each verdict:")
    _show_communities(coterie.themes(network, found))
    nmi = coterie.score(network, found, truth=planted.truth)["nmi"]
    _tell(f"4. `score` compares them with the planted groups: the NMI is {nmi:.2f}, where 1 is a perfect match.")
    _show_changes(coterie.track(posts, every="week", output=folder / "weeks"), planted.events)

    coterie.report(network, found, output=folder / "report.html", truth=planted.truth, title="Synthetic posts")
    print(f"Open in a browser:\n  {folder / 'report.html'}\n  {folder / 'weeks' / 'report.html'}\n")
    print("With your own file of posts or links:\n  coterie report FILE -o report.html")


def _show_communities(themes: "Themes") -> None:
    rows = themes.per_community.select("community", "verdict", "size", "audience", "label")
    shown = [row for verdict, most in _SHOWN.items() for row in rows.filter(verdict=verdict).head(most).rows()]
    show_table(("community", "verdict", "members", "audience", "label"), shown)


def _show_changes(history: "History", planted: "pl.DataFrame") -> None:
    events = history.events.filter("beyond_noise")
    _tell(
        f"5. `track` follows them week by week. Of {len(history.events):,} births, ends, splits and merges, "
        f"{len(events):,} are more than noise gives, and {len(planted):,} were planted:"
    )
    labels = history.communities.select("period", "label", other="community")
    labelled = events.join(labels, on=["period", "other"], how="left", maintain_order="left")
    columns = {"period": "week", "event": "event", "people": "people", "label": "into or from"}
    show_table(list(columns.values()), labelled.select(list(columns)).rows())


def _tell(paragraph: str) -> None:
    import textwrap

    print(textwrap.fill(paragraph, 80), end="\n\n", flush=True)
