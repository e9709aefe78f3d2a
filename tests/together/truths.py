"""What must be so for each kind of inbox line to be true. A new kind needs an entry here."""

from games.friends import selectors
from games.models import Match, Member, Room
from games.tournaments.models import Tournament


def _seat(line):
    return line.match.seats.filter(user=line.user).first()


def _plays(line):
    return (seat := _seat(line)) is not None and not seat.has_left


def _is_on_turn(line):
    return line.match.user_id_on_turn == line.user_id


def _room(line):
    return Room.objects.get(pk=line.subject.removeprefix("games.room:"))


def _is_in_the_room(user, line):
    return Member.objects.of(user).filter(room=_room(line)).exists()


def _is_invited_to_the_room(line):
    room = _room(line)
    kept = room.invitations.keeping_a_seat().filter(recipient=line.user, sender=line.sender)
    return (
        kept.exists()
        and room.members.get(user=line.user).is_invited
        and _is_in_the_room(line.sender, line)
        and line.facts["terms"] == [room.ruleset, room.clock]
    )


def _are_both_in_the_room(line):
    return _is_in_the_room(line.user, line) and _is_in_the_room(line.sender, line)


def _has_declined(line):
    if not line.match:
        return _is_in_the_room(line.user, line)
    return not line.match.seats.filter(user=line.sender).exists()


def _is_invited(line):
    if not line.match:
        return _is_invited_to_the_room(line)
    kept = line.match.invitations.keeping_a_seat().filter(recipient=line.user, sender=line.sender)
    return line.match.is_waiting and kept.exists() and not _seat(line)


def _has_accepted(line):
    if not line.match:
        return _are_both_in_the_room(line)
    seat = line.match.seats.filter(user=line.sender, left_at=None)
    return line.match.state in Match.UNFINISHED and seat.exists()


def _tournament(line):
    return Tournament.objects.get(code=line.facts["code"])


def _seats_in_the_tournament(line):
    return line.user.seats.filter(match__in=_tournament(line).tables.values("match"))


def _has_a_table(line):
    return _seats_in_the_tournament(line).filter(match__state=Match.State.PLAYING).exists()


TRUTHS = {
    "friend_request": lambda line: (
        [tie.state for tie in selectors.ties(line.user, [line.sender])] == ["to_answer"]
    ),
    "friend_added": lambda line: selectors.are_friends(line.user, line.sender),
    "invitation": _is_invited,
    "invitation_accepted": _has_accepted,
    "invitation_declined": _has_declined,
    "room_call": _are_both_in_the_room,
    "room_put_out": lambda line: not _is_in_the_room(line.user, line),
    "room_place_moved": lambda line: not _is_in_the_room(line.user, line),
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
    "tournament_seat": _has_a_table,
}
