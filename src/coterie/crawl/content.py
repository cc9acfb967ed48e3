"""Hashtags and plain text from what the services send."""

import html
import re
import unicodedata
from collections.abc import Iterable
from typing import Any


def text_of_html(markup: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"<br\s*/?>|</p>", " ", markup))).strip()


def hashtags_from(names: Iterable[Any]) -> list[str]:
    bare = ("".join(name.lstrip("#").split()) for name in names if isinstance(name, str))
    return sorted({"#" + unicodedata.normalize("NFC", name).lower() for name in bare if name})
