"""Handing text to one of igraph's parsers."""

import re
import tempfile
import warnings
from typing import Any

from coterie.errors import InputError
from coterie.io.atomic import naming_faults


def parsed(text: str, reader: str, origin: str) -> Any:
    """The graph that `igraph.Graph.<reader>` makes of the text. It reads only real files."""
    import igraph

    with naming_faults(tempfile.gettempdir()), tempfile.TemporaryFile() as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about drawing details that it skips
        file.write(text.encode())
        file.seek(0)
        file.flush()
        try:
            return getattr(igraph.Graph, reader)(file)
        except (igraph.InternalError, NotImplementedError, UnicodeError) as fault:
            problem = re.sub(r"^Error at \S+ |\.? -- [^-]*$", "", str(fault))
            raise InputError(f"cannot read {origin}: {problem}; mend it, or export it again") from None
