"""Holds the state of a table that an open page shows, and reloads it when the match changes."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from accounts.models import User
from games.matches import snapshots
from games.table import states, updates
from games.table.frames import Fragment
from games.table.states import TableState, Versions
from khouki_site.common import groups, lanes


@dataclass(frozen=True)
class LiveTable:
    state: TableState

    @property
    def match_id(self) -> int:
        return self.state.snapshot.match.pk

    @property
    def path(self) -> str:
        """The match's own address. Built by hand, as `reverse` is too slow for every move."""
        return f"/m/{self.state.snapshot.match.code}/"

    @property
    def group(self) -> str:
        return groups.of_match(self.match_id)

    @property
    def version(self) -> Versions:
        return self.state.versions

    def seen_by(self, user: User | None, language: str) -> Sequence[Fragment]:
        return updates.fragments(self.state, user, language)

    def with_cached_moves(self) -> "LiveTable":
        """Return the table with any newer moves from this process's cache, without a query."""
        shown = self.state.snapshot.match
        cached = snapshots.cached(shown.pk)
        if cached and cached.match.version > shown.version:
            return LiveTable(self.state._replace(snapshot=cached))
        return self

    async def reloaded(self) -> "LiveTable":
        return LiveTable(await _reader.read(self.match_id) or self.state)


class BatchReader:
    """Loads table states from the database. Consumers that ask together share one read."""

    def __init__(self) -> None:
        self._wanted: set[int] = set()
        self._next_read: asyncio.Task[dict[int, TableState]] | None = None
        self._one_at_a_time = asyncio.Lock()

    async def read(self, match_id: int) -> TableState | None:
        """Returns None if the match has been deleted or cannot be read."""
        self._wanted.add(match_id)
        if self._next_read is None:
            self._next_read = asyncio.create_task(self._read_wanted())
        # The shield keeps one consumer's cancellation from cancelling the read for the others.
        return (await asyncio.shield(self._next_read)).get(match_id)

    async def _read_wanted(self) -> dict[int, TableState]:
        async with self._one_at_a_time:
            wanted, self._wanted, self._next_read = self._wanted, set(), None
            return await lanes.UPDATES.run(partial(states.load_many, wanted))


_reader = BatchReader()
