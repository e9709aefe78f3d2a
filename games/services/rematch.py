from accounts.models import User
from games.bots import Level
from games.models import Match
from games.services import seating, tables
from games.services.changes import changing
from games.services.refusals import NotOver


def rematch(*, match_id: int, user: User) -> Match:
    """The next table of the same players, which deals as soon as all of them have come."""
    # Holding the old match makes two taps at once take turns, so they find the same new one.
    with changing(match_id) as old:
        old.seat_of(user)
        if not old.match.is_finished:
            raise NotOver
        match, is_new = Match.objects.get_or_create(
            previous_id=match_id,
            defaults={
                "origin": Match.Origin.REMATCH,
                "host_id": user.pk,
                "ruleset": old.match.ruleset,
                "size": old.match.size,
                "public": old.match.public,
                "clock": old.match.clock,
            },
        )
        with changing(match.pk) as new:
            if is_new:
                tables.NEW_TABLES.spend(user.pk)
                for seat in old.seats:
                    if seat.bot:
                        seating.seat_bot(new, Level(seat.bot), earlier_wins=seat.series_wins)
            if new.match.is_waiting and not new.find_seat(user):
                tables.admit(new, user)
    return new.match
