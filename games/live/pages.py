"""The live pages that are open on this process, by socket or by polling, and what each shows."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from accounts.models import User
from games.live.rooms import RoomPage
from games.table import updates
from games.table.frames import Fragment


class Content(Protocol):
    """What a live page shows, at one version: a table, a room, the lobby or a tournament."""

    @property
    def group(self) -> str | None:
        """The channel layer group that is told when this content changes."""

    @property
    def version(self) -> Hashable: ...

    def seen_by(self, user: User | None, language: str) -> Sequence[Fragment]:
        """The viewer's HTML fragments, largest last. It runs on the event loop, so no queries."""


class AccountOnly:
    """Content for a page whose only live updates are changes to the user's account."""

    group, version = None, 0

    def seen_by(self, user: User | None, language: str) -> Sequence[Fragment]:
        return [updates.version_markers(user)]


@dataclass(eq=False, slots=True)
class OpenPage:
    user: User | None
    content: Content
    is_hidden: bool = False  # Whether its tab is out of view. Only rooms' pages keep this current.

    @property
    def parts(self) -> Sequence[Content]:
        """What the page shows, split into parts that each have one group."""
        return self.content.parts if isinstance(self.content, RoomPage) else (self.content,)

    @property
    def groups(self) -> list[str]:
        return [part.group for part in self.parts if part.group]


C = TypeVar("C", bound=Content)

# Periodic jobs compare these pages with the database, to find any that have missed a change.
open_pages: set[OpenPage] = set()
# The same pages by type of content, so that a job need not scan them all.
_by_kind: defaultdict[type, set[OpenPage]] = defaultdict(set)


def add(page: OpenPage) -> None:
    """Add the page to `open_pages`, and index it by its content's type for `shown()`.

    A page that is added before its content has loaded must be added again afterwards.
    """
    open_pages.add(page)
    for part in page.parts:
        _by_kind[type(part)].add(page)


def discard(page: OpenPage) -> None:
    for listed in (open_pages, *_by_kind.values()):
        listed.discard(page)


def shown(kind: type[C]) -> list[C]:
    """Return the content of type `kind` on every open page. A room's page also shows a table."""
    return [part for page in _by_kind[kind] for part in page.parts if isinstance(part, kind)]
