"""Finds the static files that a page needs, including those that its CSS and scripts refer to."""

import posixpath
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders

# A static file's URL in a page. The groups are its path and extension, without any content hash.
ADDRESS = re.compile(rf"{settings.STATIC_URL}([\w/.-]+?)(?:\.[0-9a-f]{{12}})?(\.\w+)(?![\w./-])")
# A relative address in a stylesheet's url(), or in a module's import.
_REFERENCE = re.compile(r'(?:(?<=url\(")|(?<=from ")|(?<=import ")|(?<=import\("))\.[^"]+')


def name_in(address: re.Match[str]) -> str:
    return address[1] + address[2]


def content_of(name: str) -> bytes:
    return Path(str(finders.find(name))).read_bytes()


def needed_by(page: str) -> list[str]:
    return sorted(_with_their_needs(map(name_in, ADDRESS.finditer(page))))


def with_references_replaced(name: str, replacement: Callable[[str], str]) -> bytes:
    """Return the file's content, with each reference to a file replaced by `replacement(file)`."""
    if not _may_refer(name):
        return content_of(name)
    text = content_of(name).decode()
    return _REFERENCE.sub(lambda found: replacement(_resolved(found[0], name)), text).encode()


def _with_their_needs(names: Iterable[str]) -> set[str]:
    found, unread = set(), list(names)
    while unread:
        if (name := unread.pop()) not in found:
            found.add(name)
            if _may_refer(name):
                references = _REFERENCE.findall(content_of(name).decode())
                unread += [_resolved(reference, name) for reference in references]
    return found


def _may_refer(name: str) -> bool:
    return name.endswith((".css", ".js"))


def _resolved(reference: str, within: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(within), reference))
