"""What must be so for each kind of inbox line to be true. A new kind needs an entry here."""

from games.friends import selectors
from games.models import Match
from games.tournaments.models import Tournament


def _seat(line):
    return line.match.seats.filter(user=line.user).first()


def _plays(line):
    return (seat := _seat(line)) is not None and not seat.has_left


def _is_on_turn(line):
    return line.match.user_id_on_turn == line.user_id


def _is_invited(line):
    kept = line.match.invitations.keeping_a_seat().filter(recipient=line.user, sender=line.sender)
    return line.match.is_waiting and kept.exists() and not _seat(line)


def _has_accepted(line):
    seat = line.match.seats.filter(user=line.sender, left_at=None)
    return line.match.state in Match.UNFINISHED and seat.exists()


def _tournament(line):
    return Tournament.objects.get(code=line.facts["code"])


def _seats_in_the_tournament(line):
    return line.user.seats.filter(match__in=_tournament(line).tables.values("match"))


def _awaits_a_latecomer(line):
    seats = _seats_in_the_tournament(line).filter(match__state=Match.State.PLAYING)
    return seats.exclude(left_at=None).exists()


TRUTHS = {
    "friend_request": lambda line: (
        [tie.state for tie in selectors.ties(line.user, [line.sender])] == ["to_answer"]
    ),
    "friend_added": lambda line: selectors.are_friends(line.user, line.sender),
    "invitation": _is_invited,
    "invitation_accepted": _has_accepted,
    "invitation_declined": lambda line: not line.match.seats.filter(user=line.sender).exists(),
    "ready_to_deal": lambda line: (
        line.match.is_waiting
        and line.match.host == line.user
        and line.match.seats.count() == line.match.size
    ),
    "your_turn": _is_on_turn,
    "time_short": _is_on_turn,
    "slow_result": lambda line: line.match.is_finished and _seat(line),
    "seat_lost": lambda line: line.match.state == Match.State.CLOSED or not _plays(line),
    "sanction": lambda line: line.user.sanctions.filter(kind=line.facts["kind"]).exists(),
    "tournament_unplayed": lambda line: (
        _tournament(line).is_finished and not _seats_in_the_tournament(line)
    ),
    "tournament_seat": _awaits_a_latecomer,
}
