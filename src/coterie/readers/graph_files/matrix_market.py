"""Matrix Market, through SciPy. Row and column `i` are the person with the id `i`, counted from 1 as in the file."""

import io
import re
from pathlib import Path

import polars as pl
from scipy.io import mminfo, mmread

from coterie.core.people import People
from coterie.errors import InputError
from coterie.readers import limits, sources
from coterie.readers.graph_files.listing import whole_text
from coterie.readers.graph_input import GraphInput
from coterie.readers.matrices import check_square, from_matrix
from coterie.readers.options import ReadOptions

_HEAD = re.compile(rb"(?:\s*+%[^\n]*+)*+")
_SYMMETRIC = re.compile(rb"(\scoordinate\s+\w+\s+)symmetric")
_STRAY = re.compile(rb"[^0-9eE.+\- \t\n]|\.[0-9]*+\.")
_DIGITS = b"0123456789"


def read(path: Path, options: ReadOptions) -> GraphInput:
    origin = sources.name_of(path)
    content, halved = _checked(whole_text(path, options, cost=8).encode(), origin)
    try:
        rows, columns, entries, _, field, _ = mminfo(io.BytesIO(content))
        check_square((rows, columns), origin)
        limits.check_size(origin, nodes=rows, edges=entries, weighted=True)
        if entries > len(content):
            raise InputError(f"{origin} declares {entries:,} entries and holds far fewer; copy or download it again")
        matrix = mmread(io.BytesIO(content), spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError, RuntimeError) as fault:
        raise InputError(f"{origin} is not a sound Matrix Market file ({fault}); mend it, or export it again") from None
    del content
    people = People(pl.int_range(1, rows + 1, eager=True).cast(pl.String))
    if field == "pattern":
        matrix.data = matrix.data.astype(bool)  # the matrix's own `astype` would sort the entries first
    return from_matrix(matrix, people, options, origin, halved=halved)


def _checked(text: bytes, origin: str) -> tuple[bytes, bool]:
    """What SciPy is to read, and whether that is one half of a symmetric matrix, which it need not mirror.

    SciPy reads as much of a value as looks like its type and skips the rest, so `1,5` would become 1.
    """
    head = _HEAD.match(text)[0]  # type: ignore[index]
    marks = text.translate(None, _DIGITS)[len(head.translate(None, _DIGITS)) :]
    if (marks.translate(None, b"eE.+- \t\n") or b".." in marks) and (stray := _STRAY.search(text, len(head))):
        line = text.count(b"\n", 0, stray.start())
        shown = text.split(b"\n", line + 1)[line].decode().strip()[:60]
        raise InputError(f"{origin}, line {line + 1}: {shown!r} is not a row of finite numbers; mend it")
    banner = head.lstrip().partition(b"\n")[0].lower().replace(b"matrixmarket", b"MatrixMarket")
    banner, halved = _SYMMETRIC.subn(rb"\1general", banner.replace(b"integer", b"real"))
    return b"".join([banner, b"\n%" * head.count(b"\n"), memoryview(text)[len(head) :], b"\n"]), bool(halved)
