"""Opening what a path names: a plain or compressed file, a pipe, or `-` for standard input.

Everything here may be opened again and again, stays under the limits, and raises nothing but `InputError`.
"""

import bz2
import codecs
import glob
import gzip
import io
import lzma
import os
import shutil
import sys
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any

from coterie.errors import InputError, OptionError, spelled
from coterie.readers import limits

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STANDARD_INPUT = Path("-")
BLOCK = 1 << 20
_CHECKED_AT_ONCE = 1 << 16  # one emoji makes Python's text four times as large; this much still fits the cache
_PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")
_LONG_WINDOW = {zstd.DecompressionParameter.window_log_max: 31}  # Reddit's dumps are packed with `--long=31`
_PACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZh91AY&SY": bz2.open, b"\xfd7zXZ\0": lzma.open}
# `pzstd` starts a file with a frame that is to be skipped.
_PACKERS |= dict.fromkeys((b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"), partial(zstd.open, options=_LONG_WINDOW))
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def name_of(path: Path) -> str:
    """How messages name a source."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def suffix_of(path: Path) -> str:
    """The extension that tells the format, in lower case: `.csv` for `Edges.CSV.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in _PACKED_SUFFIXES else path).suffix.lower()


def expand(data: str | os.PathLike[str]) -> list[Path]:
    """The file or folder of this name, or else the files that match it as a pattern, in order."""
    name = os.path.expanduser(data)
    if name == "-" or os.path.exists(name):
        return [Path(name)]
    if "://" in name:
        raise InputError(f"{name} is an address, not a file; download it first")
    if not set(name) & set("*?[") or "\0" in name:
        raise InputError(f"{name or repr(name)} does not exist; check the name and the folder")
    if matches := sorted(filter(os.path.isfile, glob.glob(name, recursive=True))):
        return list(map(Path, matches))
    raise InputError(f"no file matches {name}; check the pattern and the folder")


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The content, unpacked if it is gzip, bzip2, xz, Zstandard, or a `.zip` of one file."""
    try:
        with ExitStack() as stack:
            stored = stack.enter_context(_open_stored(path))
            start = stored.read(10)
            stored.seek(0)
            unpacked = _unpacked(path, stored, start)
            if unpacked is not None:
                stack.enter_context(unpacked)
            yield stored if unpacked is None else io.BufferedReader(_Bounded(path, stored, unpacked))
    except (OSError, *_DAMAGE) as fault:
        if reason := getattr(fault, "strerror", None):
            raise InputError(f"cannot read {name_of(path)}: {reason}; check the name and its permissions") from fault
        raise InputError(f"{name_of(path)} is cut short or damaged ({fault}); copy or download it again") from fault


def head_bytes(path: Path, count: int = 4096) -> bytes:
    """The start of the content, to tell its format by."""
    with open_bytes(path) as stream:
        return stream.read(count)


def read_bytes(path: Path, *, cost: int = 4) -> bytes:
    """The whole content, for a parser that needs about `cost` bytes of memory for each byte."""
    blocks: list[bytes] = []
    with open_bytes(path) as stream:
        while block := stream.read(16 * BLOCK):
            blocks.append(block)
            held = sum(map(len, blocks))
            limits.check_memory(name_of(path), held * cost, held)
    return b"".join(blocks)


def read_text(path: Path, encoding: str = "utf-8", *, cost: int = 4) -> str:
    """The whole content as text, without a byte order mark. Line ends stay as they are."""
    blocks, held = [], 0
    for block in text_blocks(path, encoding):
        blocks.append(block)
        held += len(block)
        limits.check_memory(name_of(path), held * cost, held)
    return "".join(blocks)


def text_blocks(path: Path, encoding: str = "utf-8", size: int = BLOCK) -> Generator[str, None, None]:
    """The text in pieces that end anywhere, without a byte order mark."""
    with open_bytes(path) as stream, _decoding(path, encoding):
        blocks = codecs.iterdecode(iter(lambda: stream.read(size), b""), encoding)
        yield next(blocks, "").removeprefix("\ufeff")
        yield from blocks


def utf8_blocks(path: Path, encoding: str = "utf-8", size: int = BLOCK) -> Iterator[bytes]:
    """The same as sound UTF-8. Blocks of a UTF-8 file are checked and passed on, so they may end within a character."""
    with _decoding(path, encoding):
        if codecs.lookup(encoding).name != "utf-8":
            yield from (text.encode() for text in text_blocks(path, encoding, size))
            return
        decoder = codecs.getincrementaldecoder(encoding)()
        with open_bytes(path) as stream:
            block = stream.read(size).removeprefix(codecs.BOM_UTF8)
            while block:
                unchecked = block[:1] if block.isascii() else block
                for start in range(0, len(unchecked), _CHECKED_AT_ONCE):
                    decoder.decode(unchecked[start : start + _CHECKED_AT_ONCE])
                yield block
                block = stream.read(size)
        decoder.decode(b"", final=True)


@contextmanager
def open_text(path: Path, encoding: str = "utf-8") -> Iterator[IO[str]]:
    """The content as a stream of text in which every line ends with `\\n`."""
    with open_bytes(path) as stream, _decoding(path, encoding):
        yield io.TextIOWrapper(stream, "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding)


def numbered_lines(path: Path, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Each line's number, from 1, and its text without the line end."""
    with open_text(path, encoding) as text:
        for number, line in enumerate(iter(lambda: text.readline(limits.LONGEST_LINE + 1), ""), 1):
            if len(line) > limits.LONGEST_LINE:
                raise limits.line_too_long(name_of(path), number)
            yield number, line.removesuffix("\n")


def plain_size(path: Path) -> int | None:
    """The bytes of content, where that is known without reading it."""
    with open_bytes(path) as stream:
        return stream.seek(0, io.SEEK_END) if stream.seekable() else None


@contextmanager
def _decoding(path: Path, encoding: str) -> Iterator[None]:
    try:
        "a".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise OptionError(
            f"{spelled('encoding')} must name one such as utf-8, cp1252 or utf-16, not {encoding!r}"
        ) from None
    try:
        yield
    except UnicodeError as fault:
        raise InputError(
            f"{name_of(path)}{_undecodable_line(path, encoding)}: not {encoding} text; "
            f"name its encoding with {spelled('encoding')}, such as cp1252 or utf-16"
        ) from fault


def _undecodable_line(path: Path, encoding: str) -> str:
    if codecs.lookup(encoding).name != "utf-8":
        return ""
    line = 1
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8", "replace")
        while block := text.read(BLOCK):
            sound, fault, _ = block.partition("\ufffd")
            line += sound.count("\n")
            if fault:
                break
    return f", line {line}"


def _unpacked(path: Path, stored: IO[bytes], start: bytes) -> IO[bytes] | None:
    if start.startswith(b"BZh"):
        start = b"BZh9" + start[4:]  # the digit is the block size
    for mark, unpack in _PACKERS.items():
        if start.startswith(mark):
            return unpack(stored)
    return _only_member(path, stored) if path.suffix.lower() == ".zip" else None


def _only_member(path: Path, stored: IO[bytes]) -> IO[bytes]:
    try:
        archive = zipfile.ZipFile(stored)
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(names) == 1:
            return archive.open(names[0])
    except (RuntimeError, ValueError) as fault:  # a password, an unknown method, a name that does not decode
        raise InputError(f"cannot open {path} ({fault}); unpack it first") from fault
    raise InputError(f"{path} holds {len(names)} files; unpack it and name the one to read")


def _open_stored(path: Path) -> IO[bytes]:
    if path == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("nothing is piped to standard input; pipe a file in, or name it")
        return io.BufferedReader(_Replay(*_copied_once(sys.stdin.buffer)))
    if path.is_fifo():
        key = path, path.stat().st_ino
        if key not in _pipes:
            with path.open("rb") as pipe:
                _pipes[key] = _copied(pipe)
        return io.BufferedReader(_Replay(*_pipes[key]))
    return path.open("rb")


def _copied(stream: IO[bytes]) -> tuple[IO[bytes], threading.Lock]:
    """A pipe can be read once, so its content is kept in a nameless temporary file."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    shutil.copyfileobj(stream, copy, BLOCK)
    return copy, threading.Lock()


_copied_once = lru_cache(maxsize=8)(_copied)
_pipes: dict[tuple[Path, int], tuple[IO[bytes], threading.Lock]] = {}


@contextmanager
def one_reading() -> Iterator[None]:
    """A named pipe that is first opened within this has one content throughout, and is read anew afterwards."""
    before = set(_pipes)
    try:
        yield
    finally:
        for key in _pipes.keys() - before:
            if not str(key[0]).startswith(("/dev/", "/proc/")):  # the shell's `<(...)` never gets a second writer
                _pipes.pop(key, None)


class _Replay(io.RawIOBase):
    """One reader's own position in a file that several share."""

    def __init__(self, file: Any, lock: threading.Lock) -> None:
        self._file, self._lock, self._position = file, lock, 0

    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with self._lock:
            self._file.seek(self._position)
            self._position = self._file.seek(offset, whence)
        return self._position

    def readinto(self, buffer: Any) -> int:
        with self._lock:
            self._file.seek(self._position)
            count: int = self._file.readinto(buffer)
        self._position += count
        return count


class _Bounded(io.RawIOBase):
    """Unpacked content, refused as soon as it is out of all proportion to the bytes it came from."""

    def __init__(self, path: Path, stored: IO[bytes], unpacked: Any) -> None:
        self._path, self._stored, self._unpacked, self._count = path, stored, unpacked, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._unpacked.readinto(buffer)
        self._count += count
        limits.check_expansion(name_of(self._path), self._stored.tell(), self._count)
        return count
