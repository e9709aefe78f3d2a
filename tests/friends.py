"""Friends and opponents for tests, made through the services."""

from games.friends import friendships, invitations, room_invitations
from games.inbox import selectors
from games.matches import leaving
from tests.matches import dealt, person, waiting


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


def invited_to_a_room(host, player):
    return room_invitations.invite_to_play(host=host, player=player)


def invited_to_a_table(host, player, match=None):
    """The table, by default a private one for two as 1.1.0 stored them, with a seat kept."""
    match = match or waiting(host)
    invitations.invite(match=match, host=host, player=player)
    return match


def told(user):
    """The kinds of line in the user's inbox."""
    return [line.kind_name for line in selectors.lines_of(user)]
