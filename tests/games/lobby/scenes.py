from games.matches import leaving, presence
from games.matches.presence import Attendance
from tests.matches import dealt


def attend(match, *users):
    """Exactly these users have the match's page open."""
    presence.sign_on(worker="w")
    presence.report(worker="w", places={match.pk: Attendance(frozenset(one.pk for one in users))})


def finished(*users):
    match = dealt(*users)
    for user in users[: 1 if len(users) == 2 else None]:
        leaving.resign(match_id=match.pk, user=user)
    return match
