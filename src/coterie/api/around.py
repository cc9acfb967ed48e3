"""`around`."""

from __future__ import annotations  # `help` then shows the types by name

import logging
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import polars as pl

from coterie.api.arguments import Integer, NamesLike, NetworkLike
from coterie.api.inputs import check_outputs, read_network
from coterie.core.communities import Communities, node_column
from coterie.core.csr import components
from coterie.core.lookup import find_person, near_matches
from coterie.core.network import Network
from coterie.core.people import People
from coterie.core.sizes import HUMAN_SIZE, SizeLike, as_size
from coterie.errors import InputError, OptionError, check_seed, require, spelled
from coterie.methods.local.around import MOST_MEMBERS, RankedPeople, circles_of, communities_around
from coterie.methods.local.walk import MOST_CONTACTS
from coterie.progress import counted, log
from coterie.readers.keys import people_of
from coterie.readers.names import own_names_for
from coterie.readers.options import FilePath, Reading
from coterie.writers.tables import write_table


class Surroundings(pl.DataFrame):
    """A Polars frame of `node` and `score`, best first, with the given accounts in it.

    It has `name` too where people have names, and `community`, from 0, where it lists circles or several communities.
    `label`, `labels` and `notes` may need the whole network, so they are worked out when first read.
    """

    _network: Network
    _given: np.ndarray
    _rankings: list[RankedPeople]
    _of_circles: bool
    _own_names: dict[int | str, str]

    @cached_property
    def labels(self) -> list[str | None]:
        """What each community is about, by its number; None where it has no name, and the network no tags or posts."""
        from coterie.topics.tags import has_tags
        from coterie.topics.themes import find_themes

        labels: list[str | None] = [None] * len(self._rankings)
        if self._rankings and has_tags(self._network):
            members, numbers = _memberships(self._rankings)
            ids = pl.int_range(len(labels), eager=True)
            found = Communities.from_memberships(self._network.people, members, numbers, given_ids=ids)
            labelled = find_themes(self._network, found, listed=0).per_community
            for number, label in labelled.select("community", "label").rows():
                labels[number] = label
        return [self._own_names.get(number, label) for number, label in enumerate(labels)]

    @property
    def label(self) -> str | None:
        """The first of `labels`."""
        return next(iter(self.labels), None)

    @cached_property
    def notes(self) -> list[str]:
        """Sentences on accounts that have no link, or no community in common."""
        graph, shown = self._network.undirected_graph, self._network.people.ids
        degrees = graph.indptr[self._given + 1] - graph.indptr[self._given]
        notes = [f"{name} has no link, and so no community." for name in shown.gather(self._given[degrees == 0])]
        if self._of_circles:
            placed = sum(len(circle.people) - 1 for circle in self._rankings)
            if left := int(degrees[0]) - placed:
                notes.append(
                    f"Of {counted(int(degrees[0]), 'contact')}, {left:,} {'is' if left == 1 else 'are'} in no circle, "
                    "for lack of links to the others."
                )
            return notes
        notes += [
            f"{name} has more than {MOST_CONTACTS:,} links, of which only so many were followed; "
            f"{spelled('circles', True)} reads all."
            for name in shown.gather(self._given[degrees > MOST_CONTACTS])
        ]
        linked = set(self._given[degrees > 0].tolist())
        parts = [ranking.people[: ranking.given] for ranking in self._rankings if ranking.people[0] in linked]
        if len(parts) > 1:
            apart = len(set(components(graph)[[part[0] for part in parts]].tolist())) == len(parts)
            why = "are in different components, with no path between them" if apart else "are too far apart"
            names = " and ".join(" + ".join(shown.gather(part)) for part in parts)
            notes.append(f"{names} {why}: they share no community, so each has its own in the list.")
        return notes


def around(
    data: NetworkLike,
    /,
    *accounts: Hashable | Iterable[Hashable],
    circles: bool = False,
    size: SizeLike = HUMAN_SIZE,
    names: NamesLike | None = None,
    seed: Integer = 0,
    output: FilePath | None = None,
    **reading: Unpack[Reading],
) -> Surroundings:
    """Rank the people of the community around one or more accounts.

    People rank by how often a short random walk from the accounts meets them [1]_, and the list stops where the
    community most likely ends. Weights count, and direction does not. On a `Network` the work does not grow with the
    network, so read it once and ask many times.

    Parameters
    ----------
    data : Network, path or object
        The network, as `read` accepts it.
    *accounts : id or list of ids
        People known to be in the community. Three point to one far better than one does.
    circles : bool, default False
        For a single account, list its separate circles: the communities among its contacts, each with the account.
    size : (int, int) or str, default (4, 150)
        The fewest and the most people, which may be up to 2,000. The list is shorter where fewer are connected.
    names : path, dict or frame, optional
        Your own names for the communities or circles, by their numbers from 0. They replace our labels.
    seed : int, default 0
        The seed for `circles`.
    output : path, optional
        Also write the table, in the format of this extension.
    **reading
        The options of `read`.

    Returns
    -------
    Surroundings
        A Polars frame of `node` and `score`, which is 1 for the given accounts and falls from there. Its `label` says
        what the community is about, and its `notes` whether an account has no link, or no way to the others.

    References
    ----------
    .. [1] Andersen, Chung and Lang, "Local graph partitioning using PageRank vectors", FOCS 2006.

    Examples
    --------
    Two groups of five that share "e":

    >>> from itertools import combinations
    >>> links = [*combinations("abcde", 2), *combinations("ewxyz", 2)]
    >>> sorted(coterie.around(links, "a", "b")["node"])
    ['a', 'b', 'c', 'd', 'e']
    >>> coterie.around(links, "e", circles=True)["community"].to_list()
    [0, 0, 0, 0, 0, 1, 1, 1, 1, 1]
    """
    bounds = as_size(size)
    require(circles or (bounds.most or np.inf) <= MOST_MEMBERS, "size", f"capped at {MOST_MEMBERS:,} or less", size)
    check_seed(seed)
    path = None if output is None else Path(output).expanduser()
    if path is not None:
        check_outputs([path], data, None, reading, names)
    network = data if isinstance(data, Network) and not reading else read_network(data, reading)
    people, graph = network.people, network.undirected_graph
    given = np.unique([_person(people, account) for account in _each(people, accounts)]).astype(np.int32)
    if not len(given):
        raise OptionError("there is no account to look around; give the id of one or more")
    if circles and len(given) > 1:
        raise OptionError(f"{spelled('circles', True)} is for a single account, not {len(given)}; give one")
    rankings = circles_of(graph, given[0], bounds, int(seed)) if circles else communities_around(graph, given, bounds)

    members, numbers = _memberships(rankings)
    columns = {"node": node_column(people, pl.Series(members))}
    columns["score"] = pl.Series(np.concatenate([np.empty(0), *(ranking.scores for ranking in rankings)]))
    if circles or len(rankings) > 1:
        columns["community"] = pl.Series(numbers)
    if people.names is not None:
        columns["name"] = people.names.gather(members)
    result = Surroundings(columns)
    result._network, result._given, result._rankings, result._of_circles = network, given, rankings, circles
    result._own_names = own_names_for(range(len(rankings)), names, reading.get("encoding", "utf-8"))
    if log.isEnabledFor(logging.INFO):
        for note in result.notes:
            log.info(note)
    if path is not None:
        table = pl.DataFrame({**columns, "node": people.ids.gather(members)})
        if any(result.labels):
            table = table.with_columns(community_label=pl.Series(result.labels).gather(numbers))
        write_table(table, None if str(path) == "-" else path)
    return result


def _memberships(rankings: list[RankedPeople]) -> tuple[np.ndarray, np.ndarray]:
    members = np.concatenate([np.empty(0, np.int32), *(ranking.people for ranking in rankings)])
    return members, np.repeat(np.arange(len(rankings)), [len(ranking.people) for ranking in rankings])


def _each(people: People, accounts: Iterable[Any]) -> Iterator[Any]:
    """Ids, given one by one or in collections. A tuple may itself be an id, as in NetworkX."""
    for account in accounts:
        is_id = isinstance(account, str | bytes) or not isinstance(account, Iterable)
        if is_id or (isinstance(account, tuple | frozenset) and _found(people, account) is not None):
            yield account
        else:
            yield from account


def _found(people: People, account: Any) -> int | None:
    text = people_of([account]).ids[0]
    # Where keys share a text, such as 1 and "1", the id of the one that is no string names its type.
    texts = [text] if isinstance(account, str) else [f"{text} ({type(account).__name__})", text]
    return next((person for text in texts if (person := find_person(people, text)) is not None), None)


def _person(people: People, account: Any) -> int:
    if (person := _found(people, account)) is not None:
        return person
    typed = people_of([account]).ids[0]
    near = people.take(np.array(near_matches(people, typed), np.int64))
    hints = [repr(id_) + f" ({name})" * (name != id_) for id_, name in zip(near.ids, near.shown(), strict=True)]
    cure = f"did you mean {' or '.join(hints)}?" if hints else "check its spelling, and that no filter drops it"
    raise InputError(f"there is no account {typed!r} in the network; {cure}")
