"""Posts in a table. What names and first rows leave open, the first large batch decides, once for the whole file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl

from coterie.core.posts import REPOST_MARK
from coterie.core.shown_text import quoted
from coterie.errors import InputError, spelled
from coterie.readers import sources
from coterie.readers.options import ReadOptions
from coterie.readers.posts.columns import habits, values
from coterie.readers.posts.columns.choosing import Pick, Roles, knows_posts, roles_of
from coterie.readers.posts.columns.layouts import OWN
from coterie.readers.posts.columns.nested import as_cell, inner_columns, parsed
from coterie.readers.posts.columns.sample import Sample
from coterie.readers.posts.rows import JOINT, LINK_FIELDS, ROW, Batch, Recall, ScanMetadata, Standing, is_lasting
from coterie.readers.posts.texts import ELLIPSIS
from coterie.readers.tables.cells import first_true, without_missing
from coterie.readers.tables.table import LINE, Table

_BATCH_BYTES = 8 << 20
_MOST_CLASHES = 0.02  # of the rows may have another post's id, as edited posts do
_TEXTS_JUDGED = 200
_SIGNED_ADDRESS = r"(twitter|x)\.com/\w\w+/status|^at://|bsky\.app/profile/"
_R_LETTER = r"<U\+(?:000[0-9A-F])?[0-9A-F]{4}>"
_UNTOLD = ("id", "author_id", "author_name", "in_sample")


def table_batches(table: Table, sample: Sample, options: ReadOptions, metadata: ScanMetadata) -> Iterator[Batch]:
    by_number = str(options.author).isdecimal() and options.header is None and not table.grid.names
    if by_number and not knows_posts(table.columns, []):
        raise InputError(
            f"cannot tell whether the first row of {table.name} is a post; "
            f"give {spelled('header', True)} or {spelled('header', False)}"
        )
    maker = RowMaker(roles_of(sample, options), table.fault)
    layout = maker.roles.layout
    refers = bool(layout and layout.recall == Recall.AUTHOR) or any(
        role.startswith(LINK_FIELDS) for role in maker.roles.picks
    )
    places = {name: sample.split(name) for name in maker.roles.columns()}
    outer = list(dict.fromkeys(column for column, _ in places.values()))
    ahead = _BATCH_BYTES // sources.BLOCK if table.grid.separator else 1  # a batch is unpacked while one is counted
    for frame in _gathered(table.frames(outer, ahead)):
        if table.header and frame[outer[0]].eq_missing(outer[0]).any():  # files joined end to end repeat their header
            frame = frame.filter(~pl.all_horizontal(frame[name].eq_missing(name) for name in outer))
        for column in outer:
            if inner := {name: path for name, (holder, path) in places.items() if holder == column and path}:
                frame = frame.with_columns(map(pl.Series.alias, inner_columns(frame[column], [*inner.values()]), inner))
        yield replace(maker.batch(frame), refers=refers)
    metadata.notes += [*table.notes, *maker.notes(options)]


def _gathered(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Frames large enough that compiling the patterns for each costs next to nothing."""
    held: list[pl.DataFrame] = []
    for frame in frames:
        held.append(frame)
        if sum(part.estimated_size() for part in held) >= _BATCH_BYTES:
            yield pl.concat(held, rechunk=True)
            held = []
    if held:
        yield pl.concat(held, rechunk=True)


class RowMaker:
    """From frames of one file's columns, with `LINE`, to batches of posts."""

    def __init__(self, roles: Roles, fault: Callable[[int, str], InputError]) -> None:
        self.roles, self._fault = roles, fault
        self._decode: Callable[[pl.Series], pl.Series] | None = None
        self._commenter: str | None = None

    def batch(self, frame: pl.DataFrame) -> Batch:
        roles = self.roles
        self._choose_id(frame)
        self._judge_links(frame)
        cells, lines = frame.select(**{role: _picked(frame, picks) for role, picks in roles.picks.items()}), frame[LINE]
        if "side_author" in cells.columns:
            cells, lines = self._with_side_replies(cells, lines)
        if any(pick.further for pick in roles.picks.get("hashtags", ())):
            cells = habits.without_short_hashtag_lists(cells)
        if roles.layout is not OWN:
            cells = _unescaped(self._with_plain_text(cells))
        if roles.layout and roles.layout.habit and "text" in cells.columns:
            cells = roles.layout.habit(cells)
        rows = self._rows(cells, lines)
        return Batch(rows, self._fault, local_ids=roles.layout is None or "id" not in roles.layout.roles)

    def notes(self, options: ReadOptions) -> list[str]:
        dated, layout = options.since is not None or options.until is not None, self.roles.layout
        first = self.roles.first()
        told = [
            role for role in first if role in (*ROW, "whole_text") and role not in _UNTOLD and (dated or role != "time")
        ]
        told = [role for role in told if role.removesuffix("_id").removesuffix("_post") not in first.keys() - {role}]
        told.sort(key=lambda role: (role != "author", role != "text"))
        notes = [f"Layout: {layout.name}."] if layout else []
        notes.append(
            "Columns of posts: " + ", ".join(f"{role.replace('_', ' ')} {quoted(first[role])}" for role in told) + "."
        )
        if self.roles.spaced and layout is None:
            notes.append(
                f"The authors are display names, which no @handle matches; {spelled('author')} names another column."
            )
        return notes

    def _choose_id(self, frame: pl.DataFrame) -> None:
        """Not a thread's id, which repeats with other texts; rather the one that replies name, or a platform's."""
        roles, first = self.roles, self.roles.first()
        if not roles.other_ids:
            return
        parents = [first[role] for link in LINK_FIELDS for role in (link, f"{link}_post") if role in first]
        named = pl.concat([pl.Series(dtype=pl.String), *(values.post_ids(frame[name]) for name in parents)]).implode()
        ids = {name: self._as_ids(frame, name) for name in roles.other_ids}
        merits = {
            name: posts.select(named=pl.first().is_in(named).any(), lasting=is_lasting(pl.first()).any()).row(0)
            for name, posts in ids.items()
            if posts is not None
        }
        within = (
            {"id": [Pick(name)], "numbered_in": [Pick(thread)]}
            for name in roles.other_ids
            for thread in roles.threads
            if parents and self._as_ids(frame, name, thread) is not None
        )
        roles.picks.pop("id")
        roles.picks |= {"id": [Pick(max(merits, key=lambda name: merits[name]))]} if merits else next(within, {})
        roles.other_ids, roles.threads = [], []

    def _as_ids(self, frame: pl.DataFrame, name: str, *within: str) -> pl.DataFrame | None:
        """A column as the ids of posts, unless different posts have the same one, also `within` another column."""
        first, post = self.roles.first(), pl.col("post")
        ids = pl.concat_str(*within, pl.lit(values.post_ids(frame[name])), separator="/")
        posts = frame.select(post=ids, author=first["author"], text=first.get("text", name))
        posts = posts.filter(~post.str.contains(values.ROUNDED) & ~post.str.contains(r"^\d{13,}000$"))
        if not len(repeated := posts.filter(post.is_duplicated())):
            return posts
        # Copies of one post may differ in spacing, in entities, and in where they were cut.
        letters = pl.col("text").str.replace(ELLIPSIS, "").str.replace_all(r"&#?\w+;|\W", "")
        repeated = repeated.unique().with_columns(text=letters, cut=pl.col("text").str.contains(ELLIPSIS))
        length = pl.when("cut").then(pl.col("text").str.len_chars()).min().over(post)
        start = pl.col("text").str.head(length).fill_null(pl.col("text"))
        start = pl.when(is_lasting(post) | pl.lit(len(self.roles.other_ids) > 1)).then(start)
        different = repeated.select(post, pl.col("author").str.to_lowercase(), start).n_unique()
        return posts if different - repeated["post"].n_unique() <= _MOST_CLASHES * len(posts) else None

    def _judge_links(self, frame: pl.DataFrame) -> None:
        """A column of links holds accounts or posts, and its first values show which."""
        roles = self.roles
        for role in sorted(roles.unsure):
            first = roles.first()
            cells = values.post_ids(frame[first[role]]).drop_nulls()
            if not len(cells := cells.filter(~cells.is_in(["0", "[]"]))):
                continue
            roles.unsure.remove(role)
            link = role.removesuffix("_post")
            if frame[first[role]].str.contains(r"^[\[{@]|://").sum() > len(cells) / 2 and role == link:
                continue  # a list, a handle or an address names the account
            if frame[first[role]].str.contains(_SIGNED_ADDRESS).sum() > len(cells) / 2:
                roles.picks.setdefault(link, roles.picks[role])  # such an address names its author too
                continue
            own = {name: values.post_ids(frame[first[name]]) for name in ("id", "author", "author_id") if name in first}
            posts = own.pop("id", cells.clear())
            accounts = pl.concat(own.values())
            evidence = [(_shared(cells, ids), _shared(_shapes(cells), _shapes(ids))) for ids in (posts, accounts)]
            judged = role if evidence[0] == evidence[1] else f"{link}_post" if evidence[0] > evidence[1] else link
            if judged == link != role and not evidence[1][0]:
                continue  # against its name, only values that are accounts count
            if judged != role and judged not in roles.picks:
                roles.picks[judged] = roles.picks.pop(role)
            elif judged != role:
                del roles.picks[role]

    def _with_side_replies(self, cells: pl.DataFrame, lines: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
        """A row for each comment and each reply. The comment that a reply answers may be in the batch before."""
        side = pl.selectors.starts_with("side_")
        cells = cells.select(pl.all().replace(list(values.UNFILLED), None))
        commented = pl.any_horizontal(pl.col("author", "text").is_not_null())
        commenter = pl.when(commented).then(pl.col("author").fill_null("")).forward_fill()
        cells = cells.with_columns(lines, commenter=commenter.fill_null(pl.lit(self._commenter, pl.String)))
        self._commenter = cells["commenter"][-1] if len(cells) else self._commenter
        replies = cells.filter(pl.any_horizontal(side.is_not_null())).select(
            LINE, side.name.map(lambda role: role.removeprefix("side_")), reply_to="commenter"
        )
        posts = pl.concat([cells.filter(commented).drop(side, "commenter"), replies], how="diagonal")
        return posts.drop(LINE), posts[LINE]

    def _with_plain_text(self, cells: pl.DataFrame) -> pl.DataFrame:
        """Some tools write HTML, and some scripts Python's bytes."""
        if "text" not in cells.columns or not len(texts := cells["text"].drop_nulls().head(_TEXTS_JUDGED)):
            return cells
        if self._decode is None:
            is_bytes = texts.str.contains(r"""(?s)^b['"].*['"]$""").all()
            is_html = texts.str.contains(r"^<p>|<br ?/?>|<a href=").any()
            self._decode = _from_bytes if is_bytes else _from_html if is_html else pl.Series.clone
        return cells.with_columns(self._decode(cells["text"]).alias("text"))

    def _rows(self, cells: pl.DataFrame, lines: pl.Series) -> pl.DataFrame:
        roles, own = self.roles, self.roles.layout is OWN
        given = {column.name: column for column in cells if column.count()}
        fields: dict[str, pl.Series] = {role: given[role] for role in ("time", "text", "author_name") if role in given}
        posts = given.keys() & {"id", *(f"{link}_post" for link in LINK_FIELDS)}
        for role in posts:
            fields[role] = given[role] if own else values.post_ids(given[role])
        if "id" in given and "reply_to_post" in given and given["reply_to_post"].str.contains("^t[13]_").any():
            fields["id"], fields["reply_to_post"] = values.threaded(fields["id"], given["reply_to_post"])
        for role in posts if "numbered_in" in given else ():
            fields[role] = (given["numbered_in"] + "/" + fields[role]).set(fields[role].eq_missing("0"), None)
        for role in given.keys() & {"author_id", *(f"{link}_id" for link in LINK_FIELDS)}:
            fields[role] = given[role] if own else values.account_ids(given[role])
        if "author" in given:
            by_id = roles.picks["author"] == roles.picks.get("author_id")
            authors = fields["author_id"] if by_id else given["author"]
            fields["author"] = authors if own or by_id else values.authors(authors, fields.get("author_id"))
        if "hashtags" in given:
            fields["hashtags"] = values.hashtags(given["hashtags"])
        if own:
            fields |= {link: given[link] for link in LINK_FIELDS if link in given}
            fields |= {"mentions": _own_mentions(given["mentions"])} if "mentions" in given else {}
        absent = {name: pl.lit(None, kind) for name, kind in ROW.items() if name not in fields}
        rows = lines.cast(pl.Int64).to_frame("line").with_columns(**fields, **{**absent, "line": pl.col("line")})
        if not own:
            rows = self._with_accounts(rows, given)
            rows = _with_whole_text(rows, given.get("whole_text"), known=roles.layout is not None)
        standing = Standing.HINT if own else Standing.DISPLAY_NAME if roles.display_names else Standing.HANDLE
        recall = roles.layout.recall if roles.layout else Recall.TAGGED_TEXT
        recall = Recall.TEXT if recall == Recall.TAGGED_TEXT and "repost_of_post" in roles.picks else recall
        return rows.with_columns(
            standing=pl.lit(standing, pl.UInt8),
            recall=pl.lit(recall, pl.UInt8),
            included=False,
            in_sample=cells["in_sample"].eq_missing("true") if "in_sample" in cells.columns else True,
        ).select(ROW.names())

    def _with_accounts(self, rows: pl.DataFrame, given: dict[str, pl.Series]) -> pl.DataFrame:
        """The accounts that each post names, and every pair of an id and a handle among them."""
        spaced, aliases, others = self.roles.spaced, list[pl.Series | None](), list[pl.Series | None]()
        for role in given.keys() & {"mentions", "mention_ids", "also_mentioned"}:
            listed = given[role]
            if listed.dtype == pl.String:
                listed, pairs = values.accounts(listed, several=True, spaced=spaced and role != "mention_ids")
                aliases.append(pairs)
            listed = listed.list.eval(values.bare_id(pl.element())) if role == "mention_ids" else listed
            rows = rows.with_columns(listed.alias(role))
        if "mentions" in given and "mention_ids" in given:
            aliases.append(_zipped(rows))
            ids, handles = pl.col("mention_ids").list.len(), pl.col("mentions").list.len()
            by_id = (ids > 0) & (handles.is_null() | (handles > ids))  # more handles than ids are junk, split at spaces
            rows = rows.with_columns(
                pl.when(by_id).then("mention_ids"), pl.when(~by_id.fill_null(False)).then("mentions")
            )
        for link in (link for link in LINK_FIELDS if link in given):
            named, pairs = values.accounts(given[link], several=False, spaced=spaced)
            rows, rest = _with_link(rows, link, named, given[link])
            aliases.append(pairs)
            others.append(rest)
        rows = self._without_rounded_ids(rows)
        for link in (link for link in LINK_FIELDS if link in given and f"{link}_id" in given):
            pair = pl.concat_str(f"{link}_id", link, separator=JOINT)
            aliases.append(rows.select(pair.str.extract_all(r"(?s).+")).to_series())
        parents = [f"{link}_post" for link in LINK_FIELDS if rows[f"{link}_post"].count()]
        return rows.with_columns(
            *(pl.when(pl.col(name).ne_missing(pl.col("id"))).then(name) for name in parents),
            aliases=_joined(aliases),
            also_mentioned=_joined([rows["also_mentioned"], *others]),
        )

    def _without_rounded_ids(self, rows: pl.DataFrame) -> pl.DataFrame:
        """An id that a spreadsheet has rounded is many accounts'. That does no harm where there is a handle too."""
        for name in ("author", *LINK_FIELDS):
            handles, ids = rows[name], rows[f"{name}_id"]
            if not (handles.count() or ids.count()):
                continue
            accounts = handles if name in self.roles.picks else ids
            if (row := first_true(accounts.str.contains(values.ROUNDED))) is not None:
                why = "is an id that a spreadsheet has rounded; export the posts again, with ids as text"
                raise self._fault(rows["line"][row], f"{quoted(accounts[row])} {why}")
            rows = rows.with_columns(ids.set(ids.str.contains(values.ROUNDED).fill_null(False), None))
        posts = [name for name in (f"{link}_post" for link in LINK_FIELDS) if rows[name].count()]
        return rows.with_columns(pl.col(posts).str.replace(values.ROUNDED, "rounded"))  # counted, and found nowhere


def _picked(frame: pl.DataFrame, picks: list[Pick]) -> pl.Expr:
    def picked(pick: Pick) -> pl.Expr:
        cell = pl.lit(values.as_one_list(frame[[pick.column, *pick.further]])) if pick.further else pl.col(pick.column)
        cell = cell if pick == picks[-1] else pl.when(~cell.is_in(values.UNFILLED)).then(cell)
        if pick.judge is None:
            return cell
        judge = pl.col(pick.judge)
        return pl.when(
            pl.when(~judge.is_in(values.UNFILLED)).then(judge).fill_null("").str.contains(pick.pattern)
        ).then(cell)

    return pl.coalesce(map(picked, picks))


def _shared(cells: pl.Series, others: pl.Series) -> int:
    return int(cells.is_in(others.unique().implode()).sum())


def _shapes(cells: pl.Series) -> pl.Series:
    """Words apart from numbers, and numbers by their length: `c17` is `a2`."""
    cells = cells.drop_nulls().head(10 * _TEXTS_JUDGED)
    return cells.str.replace_all(r"\p{L}+", "a").str.replace_all(r"\d", "9").str.replace_all(r"9{1,5}", "9")


def _with_link(
    rows: pl.DataFrame, link: str, named: pl.Series, cells: pl.Series
) -> tuple[pl.DataFrame, pl.Series | None]:
    """Of several accounts, the first that is not the author is the one answered; the others are returned."""
    rest = None
    if (named.list.len() > 1).any():
        author = rows["author"].fill_null("").str.to_lowercase()
        mine = (named.list.first().str.to_lowercase() == author) & (named.list.len() > 1)
        named = pl.select(pl.lit(named).list.slice(pl.lit(mine).fill_null(False).cast(pl.Int64))).to_series()
        rest = named.list.slice(1)
    account = pl.lit(named.list.first())
    tweet = pl.lit(cells).str.extract(r"/status(?:es)?/(\d+)") if cells.str.contains("/status").any() else None
    is_id = account.str.contains(r"^(\d+|\d\.\d+[eE]\+\d+|did:.*)$") & pl.col(f"{link}_id").is_null()
    return rows.with_columns(
        pl.when(~is_id).then(account).alias(link),
        pl.when(is_id).then(account).otherwise(f"{link}_id").alias(f"{link}_id"),
        pl.coalesce(f"{link}_post", tweet),
    ), rest


def _zipped(rows: pl.DataFrame) -> pl.Series:
    """The pairs of two lists in the same order."""
    lists = rows.select("mention_ids", "mentions").with_row_index()
    lists = lists.filter(pl.col("mentions").list.len() == pl.col("mention_ids").list.len())
    pairs = lists.explode("mention_ids", "mentions").filter(~pl.col("mention_ids").str.contains(values.ROUNDED))
    pairs = pairs.group_by("index").agg(pair=pl.concat_str("mention_ids", "mentions", separator=JOINT))
    everyone = pl.int_range(len(rows), dtype=pl.UInt32, eager=True).to_frame("index")
    return everyone.join(pairs, on="index", how="left", maintain_order="left")["pair"]


def _joined(lists: list[pl.Series | None]) -> pl.Expr:
    filled = [pl.lit(items).fill_null([]) for items in lists if items is not None and items.count()]
    return pl.concat_list(filled) if filled else pl.lit(None, pl.List(pl.String))


def _own_mentions(cells: pl.Series) -> pl.Series:
    return (
        cells.str.replace(r"^\[\]$", "").str.extract_all(r"[^ ]+").list.eval(pl.element().str.replace_all("\xa0", " "))
    )


def _with_whole_text(rows: pl.DataFrame, wholes: pl.Series | None, *, known: bool) -> pl.DataFrame:
    """A repost's lists are cut short with its text. The tools also repeat whom its original answered and quoted."""
    if wholes is not None:
        whole = pl.lit(without_missing(wholes))
        same = whole.is_null() | (whole == pl.col("text")).fill_null(False)
        rows = rows.with_columns(
            pl.when(same).then(pl.col("hashtags", "mentions", "mention_ids")),
            pl.col("repost_of").fill_null(pl.when(~same).then(pl.col("text").str.extract(REPOST_MARK))),
            text=whole.fill_null(pl.col("text")),
        )
    reposts = pl.selectors.starts_with("repost_of")
    if known and rows.select(pl.any_horizontal(reposts.is_not_null().any())).item():
        others = pl.selectors.starts_with("reply_to", "quote_of")
        reposted = pl.any_horizontal(pl.col(name) != "0" for name in rows.select(reposts).columns).fill_null(False)
        rows = rows.with_columns(pl.when(~reposted).then(others).name.keep())
    return rows


def _unescaped(cells: pl.DataFrame) -> pl.DataFrame:
    """R writes `<U+6771>` for a letter that its locale lacks, and a script's `\\n` hides the mark that follows it."""
    for column in cells.select(pl.selectors.by_name("text", "whole_text", "hashtags", require_all=False)):
        if not column.str.contains_any(["<U+", r"\n@", r"\n#"]).any():
            continue
        escapes = column.str.extract_all(_R_LETTER).explode().drop_nulls().unique()
        letters = {escape: as_cell(chr(int(escape[3:-1], 16))) or "" for escape in escapes}
        cells = cells.with_columns(column.str.replace_many({**letters, r"\n@": " @", r"\n#": " #"}))
    return cells


def _from_bytes(texts: pl.Series) -> pl.Series:
    decoded = (parsed(text) if text and re.match("b['\"]", text) else None for text in texts)
    return pl.Series([as_cell(text) for text in decoded], dtype=pl.String).fill_null(texts)


def _from_html(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r"</p>|<br\s*/?>", "\n").str.replace_all(
        r"</?(?:a|p|span|b|i|s|em|strong)\b[^<>]*>", ""
    )
