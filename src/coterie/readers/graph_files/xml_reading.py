"""Streaming XML through Expat. A document type is refused, so no entity can be declared, fetched or expanded."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.parsers import expat

from coterie.errors import InputError, spelled
from coterie.readers import limits, sources
from coterie.readers.graph_files.listing import Listing, Malformed, Naming
from coterie.readers.graph_input import GraphInput
from coterie.readers.options import ReadOptions

Tag = dict[str, str]  # an element's XML attributes
Closing = Callable[[], Any] | None


class XmlReader:
    """A format is a subclass with a method `on_NAME(tag)` per element, which may return what to do at its end."""

    root = ""
    naming: Naming | None = None

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path, self.options, self.listing = path, options, Listing(path)
        self.weight: str | None = None  # the edge attribute that is the weight
        self._handlers = {name[3:]: getattr(self, name) for name in dir(self) if name.startswith("on_")}
        self._open: list[Closing] = []
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartDoctypeDeclHandler = _refuse_document_type
        self._parser.StartElementHandler = self._start_root
        self._parser.EndElementHandler = self._end

    def read(self) -> GraphInput:
        parser, fed = self._parser, 0
        try:
            for block in self._blocks():
                parser.Parse(block)
                fed += len(block)
                if fed - parser.CurrentByteIndex > limits.LONGEST_LINE // 4:  # Expat scans an open tag again and again
                    raise Malformed(f"a tag is longer than the limit of {limits.LONGEST_LINE >> 22} MiB; close it")
            parser.Parse(b"", True)
        except Malformed as fault:
            raise self.listing.fault(parser.CurrentLineNumber, fault) from None
        except KeyError as missing:
            problem = f"an element has no {missing}; add it, or export the file again"
            raise self.listing.fault(parser.CurrentLineNumber, problem) from None
        except expat.ExpatError as fault:
            problem = (
                f"not sound XML ({expat.ErrorString(fault.code)}); export it again, or name its {spelled('encoding')}"
            )
            raise self.listing.fault(fault.lineno, problem) from None
        except InputError:
            raise
        except (LookupError, ValueError) as fault:  # how Expat refuses a declared encoding
            raise self.listing.fault(1, f"{fault}; name the encoding with {spelled('encoding')}") from None
        return self.listing.finish(self.weight, self.naming)

    def text(self, use: Callable[[str], Any]) -> Closing:
        """Gather the text of the element that has just opened, for `use` at its end."""
        parts: list[str] = []
        self._parser.CharacterDataHandler = parts.append

        def close() -> None:
            self._parser.CharacterDataHandler = None
            use("".join(parts))

        return close

    def _blocks(self) -> Iterator[bytes | str]:
        if self.options.encoding != ReadOptions.encoding:  # otherwise XML declares its own
            yield from sources.text_blocks(self.path, self.options.encoding)
            return
        with sources.open_bytes(self.path) as stream:
            yield from iter(lambda: stream.read(sources.BLOCK), b"")

    def _start_root(self, name: str, tag: Tag) -> None:
        prefix, colon, local = name.rpartition(":")
        if local != self.root:
            raise Malformed(f"starts with <{name[:40]}>, not <{self.root}>; check its format and its extension")
        self._handlers |= {prefix + colon + element: handler for element, handler in self._handlers.items()}
        self._parser.StartElementHandler = self._start
        self._open.append(None)

    def _start(self, name: str, tag: Tag) -> None:
        handler = self._handlers.get(name) or self.foreign(name)
        self._open.append(handler(tag) if handler else None)
        if len(self._open) > limits.DEEPEST_NESTING:
            raise Malformed(f"elements are nested past the limit of {limits.DEEPEST_NESTING}; flatten the file")

    def _end(self, name: str) -> None:
        if close := self._open.pop():
            close()

    def foreign(self, name: str) -> Callable[[Tag], Closing] | None:
        """The handler of an element that is not of the format itself."""
        return None


def _refuse_document_type(*declaration: object) -> None:
    raise Malformed("a <!DOCTYPE> may declare entities, which are never fetched or expanded; delete it")
