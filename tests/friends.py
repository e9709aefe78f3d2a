"""Friends and opponents for tests, made through the services."""

from games.friends import friendships
from games.inbox import selectors
from games.matches import leaving
from tests.matches import dealt, person


def played(*users):
    """A match that these users have finished."""
    match = dealt(*users)
    for user in users[: 1 if len(users) == 2 else None]:
        leaving.resign(match_id=match.pk, user=user)
    return match


def befriend(user, other=None):
    other = other or person()
    friendships.ask(user=other, other=user, by_link=True)
    friendships.accept(user=user, other=other)
    user.inbox.filter(sender=other).delete()
    other.inbox.filter(sender=user).delete()
    return other


def told(user):
    """The kinds of line in the user's inbox."""
    return [line.kind_name for line in selectors.lines_of(user)]
