"""`coterie detect`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from coterie.cli.arguments import Input, MethodName, Scheduler, Seed, Settings, reads_input, settings_given
from coterie.cli.declaring import Option
from coterie.cli.output import cell, say
from coterie.errors import require
from coterie.methods.registry import DEFAULT_METHOD, method_named

if TYPE_CHECKING:
    from coterie.core.communities import Communities


@reads_input
def detect(
    data: Input,
    method: MethodName = DEFAULT_METHOD,
    size: Annotated[
        str | None, Option(metavar="MIN-MAX|any", help="The bounds of a community's size.  [default: 4-150]")
    ] = None,
    groups: Annotated[str | None, Option(metavar="K|auto", help="Ask for so many broad classes.")] = None,
    core: Annotated[
        str | None,
        Option(metavar="N|auto", help="The links to each other that members need; the rest are audiences."),
    ] = None,
    settings: Settings = None,
    seed: Seed = 0,
    threads: Annotated[int | None, Option(metavar="N", help="The default is one per core.")] = None,
    scheduler: Scheduler = None,
    shards: Annotated[
        int | None, Option(metavar="N", help="On a cluster: the pieces of the network; one per million links.")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="The extension chooses the format.")
    ] = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Find communities."""
    import coterie
    from coterie.evidence.verdicts import judge
    from coterie.methods.running import settle
    from coterie.readers.dispatch import input_paths
    from coterie.reporting.maps.positions import gephi_positions
    from coterie.runtime.threads import using
    from coterie.writers.communities import GRAPH_FORMATS, check_output, write_communities

    named = {name: value for name, value in (("size", size), ("groups", groups), ("core", core)) if value is not None}
    options: dict[str, Any] = {"seed": seed, **named, **settings_given(settings)}
    chosen = method_named(method)
    settle(chosen, options)
    inputs = [name.strip() for name in options.get("inputs", "").split(",")]
    results = [name for name in inputs if "." in name]  # no method's name has a dot
    if output:
        check_output(output, input_paths([data, *results], reading))
    if scheduler is not None or shards is not None:
        tabular = output is None or output.suffix.lower() not in GRAPH_FORMATS
        require(tabular, "output", "a table on a cluster, since a graph's file would need all links here", str(output))
        spread = {"scheduler": scheduler, "shards": shards, "threads": threads}
        found = coterie.detect(data, method, **spread, **options, **reading)  # type: ignore[arg-type]
        write_communities(output, None, found)
        _summarise(found)
        say("No verdicts are given on a cluster: they need the whole network on one machine.")
        return
    with using(threads):
        network = coterie.read(data, **reading)
        if results:
            options["inputs"] = [coterie.read_communities(n, network) if n in results else n for n in inputs]
        found = coterie.detect(network, method, **options)  # type: ignore[arg-type]  # checked above
        verdicts = judge(network, found)
    write_communities(output, network, found, positions=partial(gephi_positions, seed=seed))
    _summarise(found)
    if len(found):
        say(f"{verdicts.headline()}.")
    if network.attributes and found.method == DEFAULT_METHOD:
        say("This network has attributes: `-m fused` uses them beside the links.")


def _summarise(found: "Communities") -> None:
    say(f"{found.method}: {found.headline()}.")
    choices = dict(found.choices)
    if "core_reason" in choices:
        choices["core"] = f"{choices['core']} ({choices.pop('core_reason')})"
    if left_out := choices.get("left_out"):
        choices["left_out"] = ", ".join(f"{count:,} ({why})" for why, count in left_out.items())
    for name, value in choices.items():
        if name != "read_attributes" and not isinstance(value, list | dict):
            say(f"  {name.replace('_', ' ')}: {cell(value)}")
