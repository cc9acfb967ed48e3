"""`coterie generate`."""

from pathlib import Path
from typing import Annotated

from coterie.cli.arguments import Seed
from coterie.cli.declaring import Option
from coterie.cli.output import say


def generate(
    nodes: Annotated[int, Option(metavar="N", help="How many people.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="A new data-set folder.")],
    mixing: Annotated[float, Option(metavar="X", help="The share of links that leave a person's communities.")] = 0.3,
    degree: Annotated[float, Option(metavar="X", help="The mean number of links per person.")] = 10.6,
    max_degree: Annotated[int, Option(metavar="N", help="The most links of one person.")] = 100,
    degree_exponent: Annotated[float, Option(metavar="X", help="Of the power law of degrees.")] = 2.5,
    size_exponent: Annotated[float, Option(metavar="X", help="Of the power law of community sizes.")] = 1.5,
    size: Annotated[str, Option(metavar="MIN-MAX", help="The bounds of a community's size.")] = "4-150",
    overlap: Annotated[float, Option(metavar="X", help="The share of people in several communities.")] = 0.0,
    memberships: Annotated[int, Option(metavar="N", help="How many communities each of those is in.")] = 2,
    periods: Annotated[int | None, Option(metavar="N", help="Make so many weeks of links, for `track`.")] = None,
    moves: Annotated[float, Option(metavar="X", help="The share of people who change community each week.")] = 0.0,
    splits: Annotated[int, Option(metavar="N", help="How many communities split, in all the weeks.")] = 0,
    merges: Annotated[int, Option(metavar="N", help="How many merge into another.")] = 0,
    hashtags: Annotated[bool, Option(help="Give people planted and everyday hashtags.")] = True,
    seed: Seed = 0,
) -> None:
    """Make a synthetic network with known communities."""
    options = dict(locals())
    import coterie

    network, truth = coterie.generate(**options)
    if periods is None:
        say(f"Wrote a synthetic network to {output}: {network.headline()}; {truth.headline()}.")
    else:
        say(f"Wrote {periods:,} synthetic weeks to {output}: {len(network):,} links among {nodes:,} people.")
