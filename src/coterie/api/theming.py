"""`themes`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import orjson

from coterie.api.reading import read_both
from coterie.errors import OptionError
from coterie.io.atomic import check_writable, new_file
from coterie.io.networks import input_paths
from coterie.io.record import read_record, record_path
from coterie.io.writing import format_of, write_table
from coterie.methods.table import METHODS
from coterie.progress import log
from coterie.sizes import HUMAN_SIZE, SizeLike, as_size
from coterie.topics.significance import LEAST_SHARE
from coterie.topics.themes import Themes, check_options, find_themes


def themes(
    data: Any,
    communities: Any,
    /,
    *,
    labels: bool = True,
    tags: str | None = None,
    least_share: float = LEAST_SHARE,
    desirable: SizeLike = HUMAN_SIZE,
    top: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Themes:
    """Say what each community is about: its themes, a label with its evidence, central members and typical posts.

    A tag is a theme when at least 3 and at least `least_share` of the members who use any tag use it, far more than
    elsewhere. Tags are the hashtags, or all attributes where there are none; `tags` chooses "all", a column's name or
    the start of names. The result is the dict that `coterie themes --json` prints, with the `top` largest communities
    or all, and has the same detail as Polars frames: see `Themes`. `options` are those of `read`.
    """
    check_options(least_share, seed, top)
    sizes = as_size(desirable, "desirable")
    network, found = read_both(data, communities, options)
    result = find_themes(
        network,
        found,
        labels=labels,
        seed=seed,
        tags=tags,
        least_share=least_share,
        desirable=sizes,
        read_attributes=found.method in METHODS and METHODS[found.method].attributes,
        listed=len(found) if top is None else top,
    )
    for note in result["notes"]:
        log.info(note)
    return result


def write_themes(path: Path, result: Themes) -> None:
    """Write the whole result as `.json`, or a row per community in any other format."""
    if path.suffix.lower() != ".json":
        write_table(result.to_frame(), path)
        return
    with new_file(path) as draft:
        draft.write_bytes(orjson.dumps({**result, "communities": result.listed()}, option=orjson.OPT_APPEND_NEWLINE))


def check_outputs(outputs: Iterable[Path | None], data: str, communities: str, options: dict[str, Any]) -> None:
    """Refuse, before the work, files that cannot be written or that would replace an input or each other."""
    files = [path for path in outputs if path is not None and str(path) != "-"]
    if len({path.resolve() for path in files}) < len(files):
        raise OptionError(f"{files[0]} is named for two outputs; give each its own file")
    for path in files:
        format_of(path)
        recorded = (read_record(Path(communities)) or {}).get("reading", {})
        inputs = [*input_paths(data, {**recorded, **options}), *input_paths(communities, {})]
        check_writable(path, inputs=[*inputs, record_path(Path(communities))])
