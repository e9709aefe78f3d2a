from datetime import datetime
from typing import NamedTuple

from accounts.models import User
from games.lobby import rematch
from games.models import Match
from games.models.match import IS_SLOW

MOST_SHOWN = 30  # Enough for all the slow (correspondence) matches that one player may have.
MOST_OFFERS = 3


class OwnMatch(NamedTuple):
    match: Match
    is_my_turn: bool
    have_left: bool = False
    is_offer: bool = False  # A rematch that the user has not joined yet.

    @property
    def is_with_people_now(self) -> bool:
        """Whether the user is in a match that other people are playing at this moment."""
        if not self.match.is_playing or self.match.is_slow or self.have_left:
            return False
        return sum(bool(seat.user_id) and not seat.has_left for seat in self.match.seats.all()) > 1

    @property
    def awaits_user(self) -> bool:
        return self.is_my_turn or self.is_with_people_now or self.is_offer


def own_matches(user: User) -> list[OwnMatch]:
    """List unfinished matches: the user's turns by deadline, then the rest by latest change."""
    matches = Match.objects.unfinished().of(user).with_seats()
    # Slow (correspondence) matches idle for days, so fetch them first or the limit may drop them.
    matches = matches.alias(slow=IS_SLOW)
    found = sorted(
        matches.order_by("-slow", "-changed_at")[:MOST_SHOWN], key=_changed, reverse=True
    )
    on_turn = sorted((match for match in found if match.user_id_on_turn == user.pk), key=_urgency)
    return [
        *(OwnMatch(match, True) for match in on_turn),
        *(
            OwnMatch(match, False, _has_left(user, match))
            for match in found
            if match not in on_turn
        ),
    ]


def most_pressing_first(user: User) -> list[OwnMatch]:
    """List the user's matches and the rematches offered to them, for the home page."""
    offers = rematch.offered_to(user).select_related("host").with_seats()[:MOST_OFFERS]
    found = [*own_matches(user), *(OwnMatch(offer, False, is_offer=True) for offer in offers)]
    # Live matches with other people come first, even without a clock, as those people are waiting.
    return sorted(
        found, key=lambda own: (own.is_with_people_now, own.is_my_turn, own.is_offer), reverse=True
    )


def slow_turns(matches: list[OwnMatch]) -> list[Match]:
    return [own.match for own in matches if own.is_my_turn and own.match.is_slow]


def _has_left(user: User, match: Match) -> bool:
    return any(seat.user_id == user.pk and seat.has_left for seat in match.seats.all())


def _changed(match: Match) -> datetime:
    return match.changed_at


def _urgency(match: Match) -> float:
    return match.turn_ends_at.timestamp() if match.turn_ends_at else float("inf")
