"""A data set that can be shared. Only what is listed here is let through, so a new table or column cannot leak."""

import hashlib
import secrets
from collections.abc import Mapping

import polars as pl

from coterie.progress import counted, log

FEWEST_SHARERS = 3  # a rarer attribute, other than a hashtag, points at its holder

_PEOPLE = {"edges": ("source", "target"), "nodes": ("node",), "attributes": ("node",), "truth": ("node",)}
_OTHER_COLUMNS = {
    "edges": ("weight",),
    "nodes": ("follows",),
    "attributes": ("attribute", "value"),
    "truth": ("community",),
}
_NAME_COLUMNS = ("node", "name", "display_name")
# Mentions, addresses, and the columns of a table of people that hold who they are or what they wrote.
_PERSONAL = (
    r"(?i)@|://|^([^=]*[ _.-])?"
    r"((user|screen|display|first|last|full|sur|nick)?name|handle|id|e-?mail|phone|address|url|website|bio|description"
    r"|text|mentions?)(=|$)"
)


def anonymized(tables: Mapping[str, pl.DataFrame | pl.LazyFrame]) -> dict[str, pl.DataFrame | pl.LazyFrame]:
    """The tables `edges`, `nodes`, `attributes` and `truth` of a data-set folder, without who anyone is.

    People and known groups are numbered under a random key that is never stored, and rows are sorted by those numbers.
    Names, posts, mentions and every other table or column are left out. Hashtags stay, unless they spell a name.
    """
    kept = {name: table.lazy() for name, table in tables.items() if name in _PEOPLE}
    ids = _distinct([table.select(column) for name, table in kept.items() for column in _PEOPLE[name]])
    if "attributes" in kept:
        kept["attributes"] = _impersonal(kept["attributes"], _spellings(ids, kept.get("nodes")))
    people = _random_numbers(ids)
    numbers = {name: dict.fromkeys(_PEOPLE[name], people) for name in kept}
    if "truth" in kept:
        numbers["truth"]["community"] = _random_numbers(_distinct([kept["truth"].select("community")]))
    return {name: _renumbered(_allowed(name, table), numbers[name]) for name, table in kept.items()}


def _allowed(name: str, table: pl.LazyFrame) -> pl.LazyFrame:
    present = table.collect_schema()
    return table.select(*_PEOPLE[name], *(column for column in _OTHER_COLUMNS[name] if column in present))


def _distinct(columns: list[pl.LazyFrame]) -> pl.Series:
    texts = [column.select(text=pl.first().cast(pl.String)).unique().collect(engine="streaming") for column in columns]
    return pl.concat(texts)["text"].drop_nulls().unique()


def _random_numbers(ids: pl.Series) -> pl.LazyFrame:
    key = secrets.token_bytes(32)
    digests = pl.Series(
        [hashlib.blake2b(text.encode(), key=key, digest_size=12).digest() for text in ids], dtype=pl.Binary
    )
    return pl.LazyFrame({"text": ids, "number": digests.arg_sort() + 1})


def _renumbered(table: pl.LazyFrame, numbers: dict[str, pl.LazyFrame]) -> pl.LazyFrame:
    """Rows are sorted because the order in which people were met says who they are."""
    columns = table.collect_schema().names()
    for column, lookup in numbers.items():
        table = table.with_columns(text=pl.col(column).cast(pl.String)).join(lookup, on="text", how="left")
        table = table.drop(column, "text").rename({"number": column})
    in_order = table.select(columns).collect(engine="streaming").sort(columns[:2])
    # The letter keeps a new id from being taken for an old one that was a number too.
    return in_order.lazy().with_columns(
        pl.format("g{}" if column == "community" else "p{}", column).alias(column) for column in numbers
    )


def _bare(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all(r"[^\p{L}\p{N}]", "")


def _spellings(ids: pl.Series, nodes: pl.LazyFrame | None) -> pl.Series:
    """Everyone's ids and names as a hashtag would spell them; of `ann.example.org` or `ann@example.org`, `ann` too."""
    names = ids
    if nodes is not None:
        columns = [nodes.select(column) for column in _NAME_COLUMNS if column in nodes.collect_schema()]
        names = pl.concat([ids, _distinct(columns)])
    forms = pl.concat([names, names.str.extract(r"^@?([^\s.@]+)[.@]\S+$")])
    bare = forms.to_frame("text").select(_bare(pl.col("text")))["text"].unique()
    return bare.filter(~bare.str.contains(r"^\d{0,5}$"))  # where people are numbered, `year=2020` is not about one


def _impersonal(attributes: pl.LazyFrame, spellings: pl.Series) -> pl.LazyFrame:
    """The attributes that name nobody and single nobody out."""
    attribute = pl.col("attribute").cast(pl.String)
    attributes = _allowed("attributes", attributes)
    fact = attributes.collect_schema().names()[1:]
    facts = attributes.group_by(fact).agg(sharers=pl.len()).collect(engine="streaming")
    is_name = _bare(attribute.str.replace(r"^[^=]*=", "")).is_in(spellings.implode())
    is_hashtag = attribute.str.starts_with("#")
    is_common = (pl.col("sharers") >= FEWEST_SHARERS) & ~attribute.str.contains(_PERSONAL)
    safe = facts.filter(~is_name & (is_hashtag | is_common))
    if dropped := int(facts["sharers"].sum() - safe["sharers"].sum()):
        log.info(f"Left out {counted(dropped, 'attribute value')} that could tell who someone is.")
    return attributes.join(safe.lazy(), on=fact, how="semi", nulls_equal=True)
