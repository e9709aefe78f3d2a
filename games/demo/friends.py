from collections.abc import Sequence

from accounts.models import User
from games.friends import friendships, room_invitations


def introduce(player: User, others: Sequence[User]) -> None:
    asker, host, *friends = others
    for friend in (host, *friends):
        friendships.ask(user=friend, other=player, by_link=True)
        friendships.accept(user=player, other=friend)
    friendships.ask(user=asker, other=player, by_link=True)
    friendships.renew_link(user=player)
    room_invitations.invite_to_play(host=host, player=player)
