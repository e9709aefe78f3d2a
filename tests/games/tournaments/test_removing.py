"""An organiser's renames and removals hold everywhere, and whoever loses a place is told."""

import pytest

from accounts import user_data
from accounts.models import User
from accounts.services import create_guest
from games.matches import leaving, tables
from games.moderation.models import Action
from games.tournaments import entering, moderating, organising
from tests.games.moderation.scenes import fresh, sanctioned
from tests.games.tournaments.evenings import (
    entry_of,
    guests,
    matches_of,
    opened,
    organise,
    played,
    started,
)
from tests.matches import in_english, now_at, people, person

pytestmark = pytest.mark.django_db


@pytest.fixture
def rude():
    return create_guest(name="Stinker")


def act_on(user, action, tournament, **arguments):
    return organise(action, tournament, entry_id=entry_of(tournament, user).pk, **arguments)


def pages_of(tournament):
    paths = [f"/t/{tournament.code}/{path}" for path in ("", "screen/", "rounds/1/")]
    paths += [match.get_absolute_url() for match in matches_of(tournament)]
    return [in_english().get(path).text for path in paths]


def inbox_of(user):
    return in_english(fresh(user)).get("/inbox/").text


def test_a_renamed_guest_cannot_take_the_name_back_by_rejoining(rude):
    tournament = act_on(rude, organising.rename_guest, opened(rude, *guests(2)), name="Pip")

    entering.sit_out(tournament_id=tournament.pk, user=rude)
    in_english(rude).post(f"/t/{tournament.code}/join/", {"name": "Stinker"})

    for page in pages_of(started(tournament)):
        assert ("Pip" in page, "Stinker" in page) == (True, False)


@pytest.mark.parametrize("before_the_deal", [True, False])
def test_nor_by_taking_it_at_another_table(rude, before_the_deal):
    tournament = opened(rude, *guests(2))
    if not before_the_deal:
        pages_of(started(tournament))
    act_on(rude, organising.rename_guest, tournament, name="Pip")

    tables.name_guest(guest=fresh(rude), name="Stinker")

    for page in pages_of(started(tournament)):
        assert ("Pip" in page, "Stinker" in page) == (True, False)
    with pytest.raises(entering.NameTaken):
        entering.join(tournament_id=tournament.pk, user=create_guest(), name="Pip")


@pytest.mark.parametrize("by", ["moderator", "deletion"])
def test_a_name_from_the_organiser_can_be_erased_like_any(
    rude, by, django_capture_on_commit_callbacks
):
    tournament = started(opened(rude, *guests(2)))
    act_on(rude, organising.rename_guest, tournament, name="Pipsqueak")

    with django_capture_on_commit_callbacks(execute=True):
        if by == "moderator":
            sanctioned(fresh(rude), Action.RENAME)
        else:
            user_data.delete_account(user=fresh(rude))

    assert not any("Pipsqueak" in page for page in pages_of(tournament))


def test_only_the_organiser_still_sees_a_removed_guests_name(rude):
    tournament = act_on(rude, organising.remove, started(opened(rude, *guests(2))))

    for page in pages_of(tournament):
        assert ("Removed player" in page, "Stinker" in page) == (True, False)
    assert "Stinker" in in_english(tournament.organiser).get(f"/t/{tournament.code}/players/").text


def test_a_removed_guest_can_be_renamed_before_being_let_back(rude):
    tournament = act_on(rude, organising.remove, started(opened(rude, *guests(2))))

    act_on(rude, organising.rename_guest, tournament, name="Pip")
    act_on(rude, organising.readmit, tournament)

    assert all("Pip" in page for page in pages_of(tournament))


def test_whoever_is_let_back_has_their_seat_again_and_is_told_of_both(rude):
    tournament = act_on(rude, organising.remove, started(opened(rude, *guests(2))))
    [match] = matches_of(tournament)
    assert "The organiser has removed you" in inbox_of(rude)

    act_on(rude, organising.readmit, tournament)

    assert not now_at(match).seat_of(rude).played_by_bot
    assert "removed you" not in in_english(rude).get(match.get_absolute_url()).text
    assert ("let you back" in inbox_of(rude), "removed you" in inbox_of(rude)) == (True, False)


def test_being_let_back_does_not_seat_a_banned_player():
    rude, *others = people(3)
    tournament = act_on(rude, organising.remove, started(opened(rude, *others)))
    sanctioned(rude, Action.BAN)

    act_on(rude, organising.readmit, tournament)

    [match] = matches_of(tournament)
    assert now_at(match).seat_of(rude).played_by_bot
    with pytest.raises(entering.NotAllowed):
        leaving.come_back(match_id=match.pk, user=rude)


def test_the_news_of_a_removal_outlasts_the_tournament(rude):
    tournament = act_on(rude, organising.remove, started(opened(rude, *guests(2), rounds=1)))

    assert played(tournament).is_finished
    assert "The organiser has removed you" in inbox_of(rude)


@pytest.mark.parametrize(
    "end",
    [
        lambda tournament: organise(organising.finish, tournament),
        lambda tournament: moderating.end(tournament_id=tournament.pk),
        lambda tournament: user_data.delete_account(user=User.objects.get(tournaments=tournament)),
    ],
    ids=["organiser", "moderator", "deletion"],
)
def test_those_who_signed_up_are_told_when_it_is_called_off(end):
    end(opened(player := person()))

    assert "ended before you could play" in inbox_of(player)


def test_that_news_goes_when_it_is_opened_again():
    tournament = organise(organising.finish, opened(player := person()))

    organise(organising.add_round, tournament)

    assert "ended before you could play" not in inbox_of(player)
