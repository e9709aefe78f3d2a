"""The live pages that are open on this process, by socket or by polling, and what each shows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from accounts.models import User
from games.table import updates


class Content(Protocol):
    """What a live page shows, at one version: a table, the lobby or a tournament."""

    @property
    def group(self) -> str | None:
        """The channel layer group that is told when this content changes."""

    @property
    def version(self) -> Hashable: ...

    def seen_by(self, user: User | None, language: str) -> Sequence[str]:
        """The viewer's HTML fragments, largest last. It runs on the event loop, so no queries."""


class AccountOnly:
    """Content for a page whose only live updates are changes to the user's account."""

    group, version = None, 0

    def seen_by(self, user: User | None, language: str) -> Sequence[str]:
        return [updates.version_markers(user)]


@dataclass(eq=False, slots=True)
class OpenPage:
    user: User | None
    content: Content


C = TypeVar("C", bound=Content)

# Periodic jobs compare these pages with the database, to find any that have missed a change.
open_pages: set[OpenPage] = set()


def shown(kind: type[C]) -> list[C]:
    """Return the `content` of each open page, where it is an instance of `kind`."""
    return [page.content for page in open_pages if isinstance(page.content, kind)]
