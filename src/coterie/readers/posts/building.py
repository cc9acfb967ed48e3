"""From the counts of posts to links, hashtags and the digest of posts."""

from dataclasses import replace

import numpy as np
import polars as pl

from coterie.core.attributes import Attributes
from coterie.core.edge_list import EdgeList
from coterie.core.equal_keys import alike, distinct_rows, equal_keys, ordered_within
from coterie.core.network import Network
from coterie.core.people import People
from coterie.core.posts import ENTITIES, Posts, commonest, joined_attributes, tag_keys
from coterie.core.shown_text import quoted
from coterie.errors import InputError, spelled
from coterie.progress import counted
from coterie.readers import limits
from coterie.readers.attributes.attribute_tables import assembled
from coterie.readers.posts.accounts import looked_up
from coterie.readers.posts.counts import PostCounts
from coterie.readers.posts.rows import JOINT, account_key

_FATES = {
    "repeated_posts": ("repeated post", "counted once"),
    "posts_outside_dates": ("post", "outside the dates left out"),
    "undated_posts": ("post", "with no date left out"),
    "authorless_posts": ("post", "with no author left out"),
    "notices": ("notice", "or other record that is no post passed over"),
    "bad_lines": ("broken line", "skipped"),
    "unknown_posts": ("reference", "to a post that is not in the file made no link"),
}


def links_of(totals: PostCounts, origin: str, *, authors_only: bool) -> EdgeList:
    """Who links to whom, how often. An id is the commonest spelling of a handle, by its owner if they post."""
    handle = totals.accounts().shown
    authors, links = totals.table("authors"), totals.table("links")
    key = account_key(pl.col("name"))
    authors = authors.select("count", "account", name=handle(authors["author"])).with_columns(key=key)
    writers, targets = (alike(links.select(end)) for end in ("account", "target"))
    named = handle(links["target"].gather(targets.one_of_each())).to_frame("name")
    named = named.with_columns(key=key, count=targets.sums(links["count"].to_numpy()))
    mentioned = commonest(named.join(authors, on="key", how="anti"), "key", "name", "count")
    accounts = pl.concat([commonest(authors, "key", "name", "count"), mentioned.clear() if authors_only else mentioned])
    keys = looked_up(
        links["account"].gather(writers.one_of_each()), authors.select("account", name="key").unique("account")
    )
    numbers = accounts.select("key", name=pl.int_range(pl.len(), dtype=pl.Int32))
    by_kind = links.select(
        "kind",
        "count",
        source=looked_up(keys, numbers).gather(writers.of_rows()),
        target=looked_up(named["key"], numbers).gather(targets.of_rows()),
    ).drop_nulls("target")
    sources, ends, counts = (by_kind[name].to_numpy() for name in ("source", "target", "count"))
    pairs = equal_keys(sources.astype(np.int64) << 32 | ends)
    rows = pairs.one_of_each()
    limits.check_size(origin, nodes=len(accounts), edges=len(rows), weighted=True)
    fate = (
        "left out, with the links to them" if authors_only else f"kept; {spelled('authors_only', True)} leaves them out"
    )
    notes = (f"{counted(len(mentioned), 'account')} with no post {fate}.",) if len(mentioned) else ()
    people = People(accounts["name"], caseless=True)
    return EdgeList(
        people, sources[rows], ends[rows], pairs.sums(counts).astype(float), origin=origin, notes=notes, by_kind=by_kind
    )


def authors_among(people: People, totals: PostCounts) -> pl.DataFrame:
    """Each `account` that posts, its name as `author`, its `count` of posts, and its `person` or -1.

    A person is found by the account's name, else by a handle that it had, else by its id.
    """
    authors, known = totals.table("authors"), totals.accounts()
    accounts = commonest(authors, "account", "author", "count").join(
        authors.group_by("account").agg(pl.col("count").sum()), on="account", maintain_order="left"
    )
    accounts = accounts.with_columns(author=known.shown(accounts["author"]), own=_handle(pl.col("author")))
    names = accounts.select("account", name="author")
    found = names.with_columns(person=people.locate(names["name"], caseless=True))
    if (found["person"] < 0).any():
        pairs = known.pairs.with_columns(key=known.shown(known.pairs["id"]).fill_null(known.pairs["handle"]))
        pairs = pl.concat([pairs, pairs.with_columns(key=known.shown(pairs["handle"]))])
        pairs = pairs.with_columns(account_key(pl.col("key")))
        lost = accounts.filter(found["person"] < 0)
        others = lost.join(pairs, left_on=account_key(pl.col("author")), right_on="key").sort("id", "handle")
        spellings = "handle", "id", "x" + pl.col("id")  # the last is how rtweet writes ids
        names = pl.concat(
            [lost.select("account", name="own"), *(others.select("account", name=name) for name in spellings)]
        )
        found = pl.concat([found, names.with_columns(person=people.locate(names["name"], caseless=True))])
    found = found.filter(pl.col("person") >= 0).filter(pl.col("account").is_first_distinct())
    placed = accounts.drop("own").join(found.drop("name"), on="account", how="left", maintain_order="left")
    return placed.with_columns(pl.col("person").fill_null(-1))


def _handle(account: pl.Expr) -> pl.Expr:
    return account.str.splitn(JOINT, 2).struct[0]


def with_posts(network: Network, totals: PostCounts, origin: str, *, watched: bool = False) -> Network:
    """The network with its people's hashtags and the digest of their posts, and a summary of the reading."""
    authors = authors_among(network.people, totals)
    known, strangers = authors.filter(pl.col("person") >= 0), authors.filter(pl.col("person") < 0)
    if known.is_empty():
        ours = f"; the network has {quoted(network.people.ids[0])}" if network.node_count else ""
        raise InputError(
            f"no author in {origin} is in the network (it has {quoted(authors['author'][0])}{ours}); "
            f"name the column that holds the network's ids with {spelled('author')}"
        )
    uses, origins, sample = (
        totals.table(name).join(known.select("account", "person"), on="account").drop("account")
        for name in ("hashtags", "origins", "sample")
    )
    sample = sample.sort("person", "key").drop("key").with_columns(pl.col("text").str.replace_many(ENTITIES))
    attributes = joined_attributes(network.attributes, _hashtags(uses, network))
    counts = {name: totals.metadata.counts[name] for name in ("posts", "hashtag_uses", "listed_hashtag_uses", *_FATES)}
    distinct = account_key(pl.col("author")).n_unique()
    counts |= {"authors": authors.select(distinct).item(), "unmatched_authors": strangers.select(distinct).item()}
    counts["renamed_accounts"] = totals.accounts().renamed
    notes = [*dict.fromkeys(totals.metadata.notes), *_sentences(counts, strangers, tagged=len(uses) > 0)]
    posts = Posts(sample, _in_order(origins))
    if watched:
        posts = replace(posts, accounts=_placed_accounts(network.people, known, totals))
    return replace(network, attributes=attributes, posts=posts).noting(*notes, **counts)


def _in_order(origins: pl.DataFrame) -> pl.DataFrame:
    """Each row once, in an order that does not depend on the file's."""
    uses = alike(origins.select("tag", "original")).of_rows()
    return origins[ordered_within(uses, origins["person"].to_numpy())]


def _placed_accounts(people: People, authors: pl.DataFrame, totals: PostCounts) -> pl.DataFrame:
    """The person behind each account that a watcher saw."""
    targets = distinct_rows(totals.table("links").select(account="target"))
    targets = targets.join(authors, on="account", how="anti", maintain_order="left")
    targets = targets.with_columns(person=people.locate(totals.accounts().shown(targets["account"]), caseless=True))
    return pl.concat([authors.select("account", "person"), targets.filter(pl.col("person") >= 0)])


def _hashtags(uses: pl.DataFrame, network: Network) -> Attributes:
    """Each hashtag in its commonest spelling, or as the network spells it already, so that none counts twice."""
    known = network.attributes.names.filter(network.attributes.hashtags) if network.attributes else uses["tag"].clear()
    uses = uses.with_columns(key=tag_keys(uses["tag"]))
    spellings = pl.concat(
        [pl.DataFrame({"key": tag_keys(known), "tag": known}), commonest(uses, "key", "tag", "count")]
    )
    spellings = spellings.filter(pl.col("key").is_first_distinct())
    uses = uses.join(spellings.select("key").with_row_index("code"), on="key")
    persons, codes, counts = uses["person"].to_numpy(), uses["code"].to_numpy(), uses["count"].to_numpy().astype(float)
    return assembled(network.node_count, persons, codes, spellings["tag"], counts, np.zeros(len(spellings), bool))


def _sentences(counts: dict[str, int], strangers: pl.DataFrame, *, tagged: bool) -> list[str]:
    hashtags = (
        counted(counts["hashtag_uses"], "use") + " of hashtags" if tagged else "no hashtags; labels come from words"
    )
    sentences = [f"{counted(counts['posts'], 'post')} by {counted(counts['authors'], 'account')}, with {hashtags}."]
    sentences += [f"{counted(counts[name], noun)} {fate}." for name, (noun, fate) in _FATES.items() if counts[name]]
    if counts["renamed_accounts"]:
        sentences.append(f"{counted(counts['renamed_accounts'], 'renamed account')} joined, under the later name.")
    if len(strangers):
        posts, authors = counted(int(strangers["count"].sum()), "post"), counted(counts["unmatched_authors"], "author")
        sentences.append(f"{posts} by {authors} not in the network left out, such as {quoted(strangers['author'][0])}.")
    return sentences
