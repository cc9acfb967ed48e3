"""The JSON record beside a communities file: how the result was made, and from which network."""

import hashlib
import json
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from coterie import __version__
from coterie.communities import Communities
from coterie.errors import InputError
from coterie.io.options import ReadOptions
from coterie.network import Network
from coterie.progress import log

FORMAT_VERSION = 1
_KIND = "coterie communities"
_MOST_BYTES = 1 << 30
_FIELDS: dict[str, Any] = {"method": str | None, "fingerprint": str | None, "per_person": list}
_FIELDS |= dict.fromkeys(("options", "choices", "per_community", "reading"), dict)


def record_path(path: Path) -> Path:
    """`groups.csv` has its record in `groups.csv.record.json`."""
    return path.parent / f"{path.name}.record.json"


def check_replaceable(path: Path) -> None:
    """Refuse to write a result to `path` if the name of its record is taken by something else."""
    file = record_path(path)
    if file.exists() and _KIND.encode() not in _first_bytes(file):
        raise InputError(f"{file} is where the record of {path} would go, but is another file; choose another output")


def record_of(network: Network, communities: Communities, written: Path) -> bytes:
    """The record of a result, given the file that it was written to."""
    record = {
        "kind": _KIND,
        "format_version": FORMAT_VERSION,
        "coterie_version": __version__,
        "method": communities.method,
        "options": dict(communities.options),
        "choices": dict(communities.choices),
        "reading": dict(network.reading),
        "fingerprint": network.fingerprint,
        "file_sha256": _digest(written),
        "per_person": list(communities.per_person),
        "per_community": dict(communities.per_community),
    }
    lines = (f'  "{name}": {json.dumps(value, default=_plain)}' for name, value in record.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def read_record(path: str | Path) -> dict[str, Any] | None:
    """The record of a communities file, if it has one. `per_person` names the file's extra columns of numbers.

    Where the file has changed since, only how its network was read still holds.
    """
    file = record_path(Path(path))
    if not file.is_file() or _KIND.encode() not in _first_bytes(file):
        return None
    record = _parsed(file)
    if record.get("file_sha256") != _digest(Path(path)):
        log.info(f"{path} has changed since it was written; its record serves only to read the network as before.")
        record |= {"method": None, "options": {}, "choices": {}, "per_community": {}, "per_person": []}
    return record


def restored(communities: Communities, record: dict[str, Any] | None) -> Communities:
    """Communities just read from a file, with what its record adds. `per_community["name"]` has the file's labels."""
    if record is None:
        return communities
    kept = {name: record[name] for name in ("method", "options", "choices", "reading", "fingerprint")}
    numbers = {str(number): number for number in range(len(communities))}
    labels = [str(label) for label in communities.per_community.get("name", numbers)]
    if set(labels) != set(numbers):  # renamed by the user, whose names stay
        return replace(communities, **kept)
    rows = {name: row for name, row in record["per_community"].items() if len(row) == len(numbers)}
    details = {name: [row[numbers[label]] for label in labels] for name, row in rows.items()}
    return replace(communities, per_community=details, **kept)


def _parsed(file: Path) -> dict[str, Any]:
    damaged = InputError(f"the record {file} is damaged; delete it, and give the reading options again")
    try:
        record = json.loads(_first_bytes(file, _MOST_BYTES))
        if record["format_version"] > FORMAT_VERSION:
            damaged = InputError(f"{file} was written by a newer Coterie; upgrade, or delete that record")
            raise damaged
    except (ValueError, TypeError, KeyError, RecursionError):
        raise damaged from None
    if not all(isinstance(record.get(name, ()), kind) for name, kind in _FIELDS.items()):
        raise damaged
    kinds = {option.name: option.type for option in fields(ReadOptions)}
    if not all(name in kinds and _fits(value, kinds[name]) for name, value in record["reading"].items()):
        raise damaged
    if not all(isinstance(row, list) for row in record["per_community"].values()):
        raise damaged
    return record


def _fits(value: Any, kind: Any) -> bool:
    return kind is Any or isinstance(value, kind) or (kind == float | None and isinstance(value, int))


def _first_bytes(file: Path, most: int = 256) -> bytes:
    try:
        with file.open("rb") as opened:
            return opened.read(min(most, file.stat().st_size))
    except OSError as fault:
        raise InputError(f"cannot read {file}: {fault.strerror}; mend or delete it") from fault


def _digest(file: Path) -> str | None:
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError:
        return None  # whoever reads the file itself names the fault


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's; anything else that JSON lacks, such as a date, as text."""
    return value.tolist() if hasattr(value, "tolist") else str(value)
