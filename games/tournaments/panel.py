"""The personal part of a tournament's page: the viewer's status and the actions open to them."""

import zlib
from dataclasses import astuple, dataclass
from typing import Self

from accounts.models import User
from games.tournaments.models import Entry
from games.tournaments.overview import Overview


@dataclass(frozen=True)
class Panel:
    """The data behind one viewer's status and buttons, which reload when a field changes."""

    status: str  # The viewer's `Entry.Status`, or empty if they have not joined.
    may_join: bool
    may_return: bool
    has_rounds_to_come: bool
    is_late: bool  # True if a round is under way and the viewer has no seat in it.
    table_code: str  # The code of the match that the viewer is playing, if any.
    claim: str  # The viewer's request to take over a guest's entry: "waiting", "refused" or empty.
    may_claim: bool
    # The values that the organiser's buttons depend on. Kept only so that a change alters `marker`.
    controls: tuple[object, ...]

    @classmethod
    def of(cls, overview: Overview, user: User | None) -> Self:
        tournament, entry = overview.tournament, overview.entry_of(user)
        table = overview.seat_of(entry) if entry else None
        status = entry.status if entry else ""
        if entry and entry.pk in overview.gone:
            status = Entry.Status.AWAY
        is_dealt = tournament.is_in_a_round and tournament.stage != tournament.Stage.DEALING
        standing = overview.standing_of(entry) if entry else None
        has_played = bool(table or (standing and standing.rounds))
        own_claims = [claim for claim in overview.claims if user and claim.user_id == user.pk]
        is_organiser = overview.is_organised_by(user)
        is_in = status == Entry.Status.IN
        return cls(
            status=status,
            may_join=entry is None and tournament.takes_players,
            may_return=status == Entry.Status.AWAY and tournament.has_rounds_to_come,
            has_rounds_to_come=tournament.has_rounds_to_come,
            is_late=is_in and is_dealt and table is None,
            table_code=table.code if table and not table.is_over and is_in else "",
            claim="".join("refused" if claim.refused else "waiting" for claim in own_claims),
            may_claim=not (
                tournament.is_public
                or tournament.is_finished
                or has_played
                or is_organiser
                or status == Entry.Status.REMOVED
            ),
            controls=_controls(overview) if is_organiser else (),
        )

    @property
    def marker(self) -> str:
        return f"{zlib.crc32(repr(astuple(self)).encode()):x}"


def _controls(overview: Overview) -> tuple[object, ...]:
    tournament = overview.tournament
    return (
        tournament.is_in_a_round,
        tournament.is_finished,
        tournament.may_get_a_round,
        tournament.round,
        tournament.rounds,
        tournament.manual,
        tournament.joining_closed,
        [claim.pk for claim in overview.claims if not claim.refused],
    )
