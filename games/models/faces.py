"""Gives the players at a table, or in a room, different avatars ("faces") where it can.

This is worked out each time the players are loaded, so that it still holds after someone
picks a new face, or a seat passes to another user.
"""

from collections.abc import Iterable
from copy import copy
from typing import Any, TypeVar

from accounts.models.user import GIVEN_AVATARS
from games.models.bot_characters import bot_face


class HasFace:
    """A `Seat` or a `Member`: a user, a bot, or a companion on a user's phone."""

    user: Any
    bot: Any
    bot_number: Any
    avatar: Any
    # A substitute avatar, set by `told_apart` if another player at the table or room has the same.
    spare_face = ""

    @property
    def face(self) -> str:
        """The CSS classes of the player's avatar."""
        return self.spare_face or self.usual_face

    @property
    def usual_face(self) -> str:
        if self.bot:
            return bot_face(self.bot, self.bot_number)
        if not self.keeps_face and self.avatar in GIVEN_AVATARS:
            return str(self.avatar)
        return str(self.user.avatar) if self.user else GIVEN_AVATARS[0]

    @property
    def keeps_face(self) -> bool:
        return bool(self.bot or (self.user and (self.user.chose_avatar or self.user.is_deleted)))


Player = TypeVar("Player", bound=HasFace)


def told_apart(players: Iterable[Player]) -> list[Player]:
    """Give an unused face to each player who did not choose theirs and finds it already taken.

    A player whose face changes is copied, because cached seats are shared between threads.
    """
    players = list(players)
    taken = {player.usual_face for player in players if player.keeps_face}
    for at, player in enumerate(players):
        spare = ""
        if not player.keeps_face and player.usual_face in taken:
            spare = next((face for face in GIVEN_AVATARS if face not in taken), "")
        if spare != player.spare_face:
            players[at] = copy(player)
            players[at].spare_face = spare
        taken.add(players[at].face)
    return players
