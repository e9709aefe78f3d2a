"""What happens to players between a round's plan and its deal, and rounds that take many steps."""

import pytest

from accounts import user_data
from games.models import Seat
from games.moderation.models import Action
from games.tournaments import entering, moderating, organising, rounds
from games.tournaments.models import Tournament
from tests.games.moderation.scenes import sanctioned
from tests.games.tournaments.evenings import fresh, guests, joined, opened, settle, started
from tests.matches import people, person

pytestmark = pytest.mark.django_db


def deleted(tournament, guest, account):
    user_data.delete_account(user=guest)


def banned(tournament, guest, account):
    sanctioned(guest, Action.BAN)


def signed_in_to_an_account_with_its_own_place(tournament, guest, account):
    user_data.carry_over(guest=guest, user=account)


def sat_out(tournament, guest, account):
    entering.sit_out(tournament_id=tournament.pk, user=guest)


@pytest.mark.parametrize(
    ("meanwhile", "departure"),
    [
        (deleted, Seat.Departure.REMOVED),
        (banned, Seat.Departure.REMOVED),
        (signed_in_to_an_account_with_its_own_place, Seat.Departure.NO_SHOW),
        (sat_out, Seat.Departure.NO_SHOW),
    ],
)
def test_nobody_waits_for_a_player_who_went_between_the_plan_and_the_deal(meanwhile, departure):
    [guest], account = guests(1), person()
    tournament = opened(guest, account, *people(2))
    organising.start_round(tournament_id=tournament.pk, user=tournament.organiser)

    meanwhile(tournament, guest, account)
    settle(tournament)

    [seat] = Seat.objects.exclude(left_at=None)
    assert (seat.user, seat.departure, seat.played_by_bot) == (guest, departure, True)


def test_a_deleted_account_cannot_join_with_a_request_that_began_before():
    [guest] = guests(1)
    user_data.delete_account(user=type(guest).objects.get(pk=guest.pk))
    with pytest.raises(entering.NotAllowed):
        joined(opened(), guest)


def test_a_round_added_while_a_moderator_ends_a_large_tournament_is_not_played(monkeypatch):
    monkeypatch.setattr(rounds, "TABLES_A_STEP", 1)
    tournament = started(opened(*guests(6), size=2))

    moderating.end(tournament_id=tournament.pk)
    assert fresh(tournament).stage == Tournament.Stage.PLAYING
    organising.add_round(tournament_id=tournament.pk, user=tournament.organiser)

    assert settle(tournament).is_finished
    assert not tournament.tables.filter(is_over=False).exists()
