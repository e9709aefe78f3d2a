from django.shortcuts import get_object_or_404

from accounts.models import User
from games.friends import invitations
from games.friends.views.actions import action, player
from games.models import Match


@action
def invite_to_new_table(user: User, pk: int) -> Match:
    return invitations.invite_to_new_table(host=user, player=player(pk))


@action
def invite(user: User, code: str, pk: int) -> Match | None:
    match = get_object_or_404(Match, code=code)
    table = invitations.invite(match=match, host=user, player=player(pk))
    return None if table == match else table


@action
def free_seat(user: User, code: str, pk: int) -> None:
    invitations.free_seat(match_id=get_object_or_404(Match, code=code).pk, host=user, player_id=pk)


@action
def accept(user: User, code: str) -> Match:
    match = get_object_or_404(Match, code=code)
    invitations.accept(match_id=match.pk, user=user)
    return match


@action
def decline(user: User, code: str) -> None:
    invitations.decline(match_id=get_object_or_404(Match, code=code).pk, user=user)
