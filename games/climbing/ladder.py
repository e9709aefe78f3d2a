from accounts.models import User
from games.bots import Level
from games.climbing.careers import PEOPLE, RUNGS, Career, against, counted_seats
from games.models import Seat

WINS_IN_A_ROW = 2


def next_bot(*, user: User, seat: Seat, career: Career) -> Level | None:
    """Suggest the next bot level if this match was the user's second win in a row at one level.

    Matches against people do not break the streak. A player who has already beaten a stronger bot
    gets no suggestion.
    """
    seats = counted_seats(user).filter(pk__lte=seat.pk).annotate(against=against())
    latest = seats.filter(against__lt=PEOPLE).order_by("-pk")
    results = list(latest.values_list("against", "place")[:WINS_IN_A_ROW])
    for level, rung in RUNGS.items():
        if results == [(rung, 1)] * WINS_IN_A_ROW:
            stronger = [other for other in Level if RUNGS[other] > RUNGS[level]]
            if stronger and not any(career.by_bot[other].won for other in stronger):
                return stronger[0]
    return None
