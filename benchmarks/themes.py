"""Posts and themes: how fast posts are read, what that costs in memory, and whether the themes found are real."""

import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

import coterie
from benchmarks.harness import COTERIE, arguments, best_of, measure_process, table, targets

Target = tuple[str, float, str, float]


def congress(data: Path) -> list[Target]:
    folder = data / "twitter-congress"
    network = coterie.read(folder / "posts.csv.gz")
    found = coterie.detect(network)
    parties = pl.read_csv(folder / "truth.csv.gz").select(key=pl.col("node").str.to_lowercase(), party="community")
    posting = pl.read_csv(folder / "posts.csv.gz").select(key=pl.col("screen_name").str.to_lowercase()).unique()
    placed = (
        found.to_frame()
        .drop_nulls("community")
        .join(posting, left_on=pl.col("node").str.to_lowercase(), right_on="key")
    )
    known = placed.join(parties, on="key").group_by("community", "party").len()
    agreeing = known.group_by("community").agg(pl.col("len").max())["len"].sum() / known["len"].sum()
    show_labels("twitter-congress", coterie.themes(network, found))
    return [
        ("twitter-congress: posting accounts that are members", len(placed) / len(posting), ">=", 0.8),
        ("twitter-congress: of those, in their community's majority party", agreeing, ">=", 0.85),
    ]


def topic(data: Path) -> list[Target]:
    """The whole command, beside a count in pandas that shares none of its code."""
    import pandas as pd

    file, query = data / "twitter-congress" / "posts.csv.gz", "supreme court|scotus|#FillTheSeat"
    with tempfile.TemporaryDirectory() as scratch:
        groups, table = Path(scratch) / "groups.csv", Path(scratch) / "topic.csv"
        measure_process(*COTERIE, "detect", file, "-o", groups)
        seconds = min(measure_process(*COTERIE, "topic", file, groups, query, "-o", table)[0] for _ in range(3))
        found, members = pd.read_csv(table, index_col="community"), pd.read_csv(groups, keep_default_na=False)
        weekly = min(measure_process(*COTERIE, "topic", file, groups, query, "--every", "week")[0] for _ in range(2))
    posts = pd.read_csv(file, dtype=str)
    hits = posts[posts["text"].str.contains(r"(?i)(?:^|\W)(?:supreme\s+court|scotus|#filltheseat)\b")]
    members = members[members["community"] != ""]
    homes = (
        hits["screen_name"].str.lower().map(dict(zip(members["node"].str.lower(), members["community"], strict=True)))
    )
    expected = hits.groupby(homes.dropna().astype(int)).agg(posts=("text", "size"), people=("screen_name", "nunique"))
    wrong = (expected.reindex(found.index, fill_value=0) != found[["posts", "people"]]).any(axis=1).sum()
    return [
        (f"topic: communities that differ from pandas, on {len(hits):,} matches", int(wrong), "<=", 0),
        ("topic: seconds for the command on twitter-congress", seconds, "<=", 2),
        ("topic: the same by week", weekly, "<=", 2),
    ]


def one_audience(data: Path) -> list[Target]:
    """With no audiences set apart, most communities of retweets are stars, whose tags come from their centre."""
    folder = data / "twitter-polarization-2010"
    network = coterie.read(folder / "edges-retweet.csv.gz", attributes=folder / "attributes.csv.gz")
    result = coterie.themes(network, coterie.detect(network, core=1), labels=False)
    unanimous = result.themes.filter(pl.col("people") == 150)
    return [("polarization retweets: themes that all 150 members of a star have", len(unanimous), "<=", 0)]


def ego_twitter(data: Path) -> list[Target]:
    network = coterie.read(data / "ego-twitter", links="mutual")
    found = coterie.detect(network)

    def profiles_and_test() -> tuple[pl.DataFrame, ...]:
        result = coterie.themes(network, found, labels=False)
        return result.person_tags, result.community_tags

    plain, _ = best_of(profiles_and_test)
    labelled, result = best_of(lambda: coterie.themes(network, found), runs=1)
    show_labels("ego-twitter, mutual", result)
    figures = ((name, result[name], by_chance) for name, by_chance in result["shuffled"].items())
    table("Figures of flow on ego-twitter, mutual", ("figure", "found", "shuffled"), figures)
    return [
        ("ego-twitter: themed coverage (a trial reached 0.396)", result["themed_coverage"], ">=", 0.376),
        ("ego-twitter: themed coverage, shuffled", result["shuffled"]["themed_coverage"], "<=", 0.01),
        ("ego-twitter: seconds for profiles and the theme test", plain, "<=", 1),
        ("ego-twitter: seconds with labels", labelled, "<=", 5),
    ]


def planted(nodes: int) -> list[Target]:
    network, truth = coterie.generate(nodes)
    found = coterie.detect(network)
    seconds, result = best_of(lambda: coterie.themes(network, found, top=0), runs=1)
    called = set(result.themes["tag"])
    # A theme is found if the community that took most of the planted members has one of its tags as a theme.
    placed, themes = found.to_dict(), set(result.themes.select("community", "tag").iter_rows())
    homes = (Counter(placed[member] for member in members).most_common(1)[0][0] for members in truth)
    planted_tags = zip(homes, truth.per_community["themes"], strict=True)
    recovered = [any((home, tag) in themes for tag in tags) for home, tags in planted_tags]
    table(
        "Themes with labels on a generated network",
        ("people", "communities", "seconds"),
        [(nodes, len(found), seconds)],
    )
    return [
        ("generated: planted themes found", sum(recovered) / len(recovered), ">=", 0.95),
        ("generated: everyday tags called themes", len(called & set(truth.choices["everyday_tags"])), "<=", 0),
    ]


def loud_voices() -> list[Target]:
    """200 groups of 100, each with a tag of its own. One member of the first is loud; the second shares one post."""
    people = [f"p{person}" for person in range(20_000)]
    chatter = [(person, f"#hello #group{number // 100} from {person}") for number, person in enumerate(people)]
    loud = [("p0", f"#loud {post}") for post in range(10_000)]
    shared = [(people[100 + post % 100], "RT @p100: pass it on #viral") for post in range(10_000)]
    posts = pl.DataFrame(chatter + loud + shared, ["author", "text"], orient="row").with_row_index("id")
    groups = [set(people[start : start + 100]) for start in range(0, len(people), 100)]
    called = set(coterie.themes(posts, groups, labels=False).themes["tag"])
    return [
        ("groups whose own tag is a theme", sum(tag.startswith("#group") for tag in called), ">=", len(groups)),
        ("themes from one account's 10,000 posts", int("#loud" in called), "<=", 0),
        ("themes from one post shared 10,000 times", int("#viral" in called), "<=", 0),
    ]


def write_posts(path: Path, count: int, people: int = 10_000) -> Path:
    """Posts of about 150 characters. However many there are, each account has 10 links and 5 tags to draw from."""
    random = np.random.default_rng(0)
    author = random.integers(people, size=count)
    columns = {
        "id": np.arange(count) + 1_311_516_759_472_640_001,
        "author": author,
        "other": (author + 1 + random.integers(10, size=count)) % people,
        "tag": author // 20 * 5 + random.integers(5, size=count),
        "repost": random.random(count) < 0.3,
    }
    start = (
        pl.when("repost").then(pl.format("RT @user{}: We", "other")).otherwise(pl.format("With @user{} we", "other"))
    )
    text = pl.format(
        "{} talked for hours about what the town should do next, and why it matters #tag{} https://example.org/{}",
        start,
        "tag",
        "id",
    )
    rows = pl.LazyFrame(columns).select(
        "id", author=pl.format("user{}", "author"), time=pl.lit("2024-01-31T12:00:00Z"), text=text
    )
    rows.sink_csv(path)
    return path


def reading(data: Path, posts: int) -> list[Target]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        real = folder / "twitter-congress.csv"
        pl.read_csv(data / "twitter-congress" / "posts.csv.gz", infer_schema=False).write_csv(real)
        rows = []
        for file in (real, *(write_posts(folder / f"generated-{count}.csv", count) for count in (posts, 4 * posts))):
            seconds, network = best_of(lambda file=file: coterie.read(file))
            _, peak = measure_process(*COTERIE, "detect", file, "-o", folder / "found.csv")
            count = network.counts["posts"]
            rows.append((file.stem, count, file.stat().st_size >> 20, round(count / seconds), round(peak)))
    table("Reading posts from CSV", ("file", "posts", "MiB", "posts a second", "peak MiB of detect"), rows)
    (_, _, _, real_pace, _), (_, _, small, _, low), (_, _, large, pace, high) = rows
    return [
        ("posts a second, twitter-congress", real_pace, ">=", 200_000),
        ("posts a second, generated", pace, ">=", 200_000),
        ("MiB more memory for each MiB more of file", (high - low) / (large - small), "<=", 0.2),
    ]


def show_labels(name: str, result: coterie.Themes) -> None:
    columns = ("community", "size", "posters", "label_people", "label_from", "label")
    table(f"The 30 largest communities of {name}", columns, result.per_community.select(columns).head(30).rows())


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--nodes", type=int, default=100_000, help="people in the generated network")
    parser.add_argument("--posts", type=int, default=1_000_000, help="posts in the smaller generated file")
    given = parser.parse_args()
    met = [*ego_twitter(given.data), *congress(given.data), *planted(given.nodes), *loud_voices()]
    met += [*one_audience(given.data), *topic(given.data)]
    targets([*met, *reading(given.data, given.posts)])


if __name__ == "__main__":
    main()
