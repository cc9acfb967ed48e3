"""`coterie track`."""

from pathlib import Path
from typing import Annotated, Any

from coterie.cli.arguments import Input, Json, Names, Seed, reads_input
from coterie.cli.declaring import Option
from coterie.cli.output import say, show_json, show_table
from coterie.progress import counted

MOST_PERIODS_SHOWN, MOST_EVENTS_SHOWN = 30, 12


@reads_input
def track(
    data: Input,
    every: Annotated[str, Option(metavar="day|week|month|NUMBER[h|d]", help="The length of a period.")],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="A new folder for the tables and the report.")
    ] = None,
    size: Annotated[str, Option(metavar="MIN-MAX|any", help="The bounds of a community's size.")] = "4-150",
    decay: Annotated[str, Option(metavar="auto|X", help="What the links of the next period weigh.")] = "auto",
    core: Annotated[str, Option(metavar="auto|N", help="The links that a member needs to other members.")] = "auto",
    resolution: Annotated[float, Option(metavar="X", help="Above 1 gives finer groups.")] = 1.0,
    names: Names = None,
    seed: Seed = 0,
    threads: Annotated[int | None, Option(metavar="N", help="The default is one per core.")] = None,
    json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Follow communities through time."""
    import coterie

    options = {"decay": _number(decay, float), "core": _number(core, int), "resolution": resolution, "seed": seed}
    options |= {"size": size, "names": names, "threads": threads}
    history = coterie.track(data, every=every, output=output, **options, **reading)
    if json:
        show_json(history.to_dict())
    else:
        periods = history.periods.drop(["rising"] * (not history.periods["rising"].count()))
        events = history.events.filter("beyond_noise").drop("beyond_noise")
        events = events.top_k(MOST_EVENTS_SHOWN, by=["strength", "period", "community"]).sort("period", "community")
        cut = f"The last {MOST_PERIODS_SHOWN} periods" if len(periods) > MOST_PERIODS_SHOWN else ""
        for rows, title in ((periods.tail(MOST_PERIODS_SHOWN), cut), (events, "The strongest events")):
            if len(rows):
                show_table([name.replace("_", " ") for name in rows.columns], rows.rows(), title)
    say("\n  ".join((f"{history.headline()}.", *history.findings())))
    if output:
        say(f"Wrote {counted(len(history.memberships), 'membership')} to {output}; open {output / 'report.html'}.")


def _number(text: str, kind: type) -> Any:
    """Anything else is passed on as it is, for `track` to take or refuse."""
    try:
        return kind(text)
    except ValueError:
        return text.strip().lower()
