"""All that changes or locks a user. Each function prepares one action, and returns the call."""

from datetime import timedelta
from functools import partial
from unittest.mock import patch

from django.utils import timezone

from accounts import services as accounts
from accounts import user_data
from accounts.models import Sanction, User
from games.friends import friendships, invitations, room_invitations
from games.inbox.models import Notification
from games.lobby import rematch
from games.lobby.quick_match import queue
from games.matches import handovers, tables
from games.models import SeatRequest
from games.models.time_controls import DAY
from games.moderation.models import Action
from games.moderation.services import sanctioning
from games.push import endpoints, keys, subscriptions
from games.rules import CLASSIC
from games.tournaments import claims, entering, organising
from games.tournaments.models import Claim, Entry, Tournament
from tests import path, puzzles
from tests.friends import befriend, invited_to_a_room, invited_to_a_table, played
from tests.games.moderation.scenes import administrator, decide, sanctioned
from tests.games.tournaments.evenings import entry_of, opened, started
from tests.khouki_site.races.rivals import MAIN_RIVALS, RIVALS
from tests.matches import PASSWORD, as_user, dealt, person, waiting

ACTIONS = {}  # Each action, with the function that makes its user, and its rivals.


def guest():
    return accounts.create_guest(name=f"Ann {User.objects.count()}")


def by(make_user, rivals=RIVALS):
    """The main rivals are enough for an action that leaves the user's matches as they are."""

    def add(action):
        ACTIONS[action] = make_user, rivals
        return action

    return add


@by(guest)
def registering(user):
    return partial(accounts.register, name=f"Sara {user.pk}", password=PASSWORD, guest=user)


@by(guest)
def renaming_oneself(user):
    return partial(tables.name_guest, guest=user, name=f"Sara {user.pk}")


@by(guest)
def deleting_a_guest(user):
    return partial(user_data.delete_account, user=user)


@by(person)
def deleting_an_account(user):
    invited_to_a_room(befriend(user), user)
    invited_to_a_table(befriend(user), user)
    return partial(user_data.delete_account, user=user)


@by(guest)
def signing_in_from_this_guest(user):
    return partial(user_data.carry_over, guest=user, user=person())


@by(person)
def signing_in_from_a_banned_guest(user):
    """The ban passes to the newer account, which then leaves its matches."""
    banned = guest()
    for tournament in Tournament.objects.of(user):
        Entry.objects.create(tournament=tournament, user=banned)
    sanctioned(banned, Action.BAN)
    banned.sanctions.update(created_at=user.date_joined)
    return partial(user_data.carry_over, guest=banned, user=user)


@by(person, MAIN_RIVALS)
def changing_the_password(user):
    return partial(accounts.change_password, user=user, password=PASSWORD * 2)


@by(person, MAIN_RIVALS)
def getting_a_recovery_code(user):
    return partial(accounts.issue_recovery_code, user=user)


@by(person, MAIN_RIVALS)
def signing_out(user):
    return partial(as_user(user).post, "/accounts/logout/")


@by(person)
def choosing_a_face(user):
    return partial(
        accounts.set_preferences, user=user, avatar="owl" if user.avatar == "fox" else "fox"
    )


@by(person)
def blocking_an_opponent(user):
    met = User.objects.filter(seats__match__seats__user=user).exclude(pk=user.pk)
    return partial(accounts.set_blocked, user=user, other=met.first() or person(), blocked=True)


@by(person)
def a_ban(user):
    return partial(decide, administrator(), user, Action.BAN)


@by(person)
def a_moderators_rename(user):
    return partial(decide, administrator(), user, Action.RENAME)


def _nameless(user):
    """The rename sanction without what imposing it does to the user's matches and search."""
    name, user.username = user.username, sanctioning._placeholder_name(user)
    user.save()
    return Sanction.objects.create(user=user, kind=Sanction.Kind.RENAME, former_name=name)


@by(person)
def choosing_a_new_name(user):
    _nameless(user)
    return partial(sanctioning.choose_new_name, user=user, name=f"Sara {user.pk}")


@by(person)
def lifting_a_rename(user):
    return partial(decide, administrator(), _nameless(user), Action.LIFT)


@by(person, MAIN_RIVALS)
def becoming_a_moderator(user):
    return partial(decide, administrator(), user, Action.APPOINT)


@by(guest)
def housekeeping(user):
    long_ago = timezone.now() - timedelta(days=400)
    User.objects.filter(pk=user.pk).update(date_joined=long_ago)
    Notification.objects.update(expires_at=long_ago)
    return user_data.clear_old_rows


@by(guest)
def joining_a_tournament(user):
    return partial(entering.join, tournament_id=opened().pk, user=user, name=f"Sara {user.pk}")


@by(guest)
def an_organisers_rename(user):
    tournament = Tournament.objects.of(user).first() or opened(user)
    return partial(
        organising.rename_guest,
        tournament_id=tournament.pk,
        user=tournament.organiser,
        entry_id=entry_of(tournament, user).pk,
        name=f"Sara {user.pk}",
    )


@by(guest)
def taking_over_a_place(user):
    tournament = started(opened(earlier := guest(), person()))
    claims.ask(tournament_id=tournament.pk, user=user, entry_id=entry_of(tournament, earlier).pk)
    return partial(
        claims.decide,
        tournament_id=tournament.pk,
        user=tournament.organiser,
        claim_id=Claim.objects.get(user=user).pk,
        approve=True,
    )


@by(accounts.create_guest)  # A guest with no name also takes over the name.
def taking_over_a_seat(user):
    match = dealt(host := person(), guest())
    handovers.ask_for_seat(match_id=match.pk, user=user, seat_id=match.seats.last().pk)
    asking = SeatRequest.objects.get(user=user)
    return partial(
        handovers.decide, match_id=match.pk, user=host, request_id=asking.pk, approve=True
    )


@by(person, MAIN_RIVALS)
def making_a_friend(user):
    friendships.ask(user=(other := person()), other=user, by_link=True)
    return partial(friendships.ask, user=user, other=other)


@by(person, MAIN_RIVALS)
def declining_a_friend(user):
    friendships.ask(user=(other := person()), other=user, by_link=True)
    return partial(friendships.decline, user=user, other=other)


@by(person, MAIN_RIVALS)
def ending_a_friendship(user):
    return partial(friendships.end, user=user, other=befriend(user))


@by(person, MAIN_RIVALS)
def inviting_to_play(user):
    return partial(room_invitations.invite_to_play, host=user, player=befriend(user))


@by(person, MAIN_RIVALS)
def inviting_into_a_room(user):
    room = invited_to_a_room(user, befriend(user))
    return partial(room_invitations.invite, room_id=room.pk, host=user, player=befriend(user))


@by(person, MAIN_RIVALS)
def accepting_an_invitation_to_a_room(user):
    room = invited_to_a_room(befriend(user), user)
    return partial(room_invitations.accept, reference=room.reference, user=user)


@by(person, MAIN_RIVALS)
def declining_an_invitation_to_a_room(user):
    room = invited_to_a_room(befriend(user), user)
    return partial(room_invitations.decline, reference=room.reference, user=user)


@by(person, MAIN_RIVALS)
def inviting_to_a_slow_match(user):
    terms = {"ruleset": CLASSIC, "clock": DAY}
    return partial(invitations.invite_to_slow_match, host=user, players=[befriend(user)], **terms)


@by(person, MAIN_RIVALS)
def inviting_to_a_waiting_table(user):
    return partial(invitations.invite, match=waiting(user), host=user, player=befriend(user))


@by(person, MAIN_RIVALS)
def accepting_an_invitation(user):
    return partial(
        invitations.accept, match_id=invited_to_a_table(befriend(user), user).pk, user=user
    )


@by(person, MAIN_RIVALS)
def asking_for_a_rematch(user):
    return partial(rematch.rematch, match_id=played(person(), user).pk, user=user)


@by(person, MAIN_RIVALS)
def looking_for_others(user):
    return partial(rematch.find_others, match_id=waiting(user).pk, user=user)


@by(person, MAIN_RIVALS)
def ending_a_search(user):
    return partial(queue.cancel, user=user)


@by(person, MAIN_RIVALS)
def answering_a_puzzle(user):
    return partial(puzzles.answer, user, puzzles.days_ago())


@by(person, MAIN_RIVALS)
def beginning_another_stage(user):
    path.begin(user, 7)
    return partial(path.begin, user, 1)


@by(person, MAIN_RIVALS)
def turning_push_on(user):
    @patch.object(endpoints, "push_is_offered", lambda: True)
    @patch.object(keys, "can_encrypt_for", lambda **keys: True)
    def subscribe():
        endpoint = f"https://fcm.googleapis.com/{user.pk}"  # Only stored.
        subscriptions.subscribe(user=user, endpoint=endpoint, p256dh="", auth="", zone="")

    return subscribe
