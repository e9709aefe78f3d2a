import pytest
from django.test import Client
from django.urls import reverse

from accounts.models import BlockedWord, Sanction, User
from accounts.services import create_guest
from games.bots import Level
from tests.climbing import beat_bot
from tests.games.tournaments import evenings
from tests.matches import as_user, dealt, in_english, now_at, person

pytestmark = pytest.mark.django_db
PAGE = reverse("name_and_face")


def looks(user):
    user.refresh_from_db()
    return user.own_name, user.avatar


def test_a_guest_picks_both_in_one_step_and_goes_back_to_the_table():
    guest = create_guest()
    match = dealt(guest, person())
    table = match.get_absolute_url()
    assert f'href="{PAGE}?next={table}"' in as_user(guest).get(table).text

    answer = as_user(guest).post(f"{PAGE}?next={table}", {"name": "گل‌ناز", "avatar": "donkey"})

    assert answer.url == table
    seat = now_at(match).seats[0]
    assert (seat.chosen_name, seat.face) == ("گل‌ناز", "donkey")


@pytest.mark.parametrize("name", ["", "Pip"])
def test_a_face_alone_can_be_saved(name):
    guest = create_guest(name=name)
    as_user(guest).post(PAGE, {"name": "", "avatar": "cow"})
    assert looks(guest) == (name, "cow")


def test_an_account_changes_only_its_face():
    client = as_user(sara := person("sara"))
    assert 'name="name"' not in client.get(PAGE).text
    client.post(PAGE, {"name": "Pip", "avatar": "cow"})
    assert (*looks(sara), sara.guest_name) == ("sara", "cow", "")


def test_a_visitor_becomes_a_guest_only_by_saving():
    client = Client()
    client.get(PAGE)
    client.post(PAGE, {"name": "x", "avatar": "owl"})
    assert not User.objects.exists()
    assert client.post(PAGE, {"name": "Pip", "avatar": "owl", "next": "//else.test/"}).url == "/"
    assert looks(User.objects.get()) == ("Pip", "owl")


@pytest.mark.parametrize(
    ("name", "face", "error"),
    [
        ("Stinker", "cow", "friendlier name"),
        ("nima", "cow", "has this name"),
        ("Pip", "dragon", "Select a valid choice"),
    ],
)
def test_a_refusal_is_explained_saves_nothing_and_keeps_what_was_typed(name, face, error):
    BlockedWord.objects.create(word="stinker")
    dealt(guest := create_guest(avatar="hen"), create_guest(name="Nima"))
    page = in_english(guest).post(PAGE, {"name": name, "avatar": face}).text
    assert error in page
    assert f'value="{name}"' in page
    assert looks(guest) == ("", "hen")


def test_a_banned_guest_cannot_take_a_new_name_and_a_removed_name_has_its_own_form():
    banned, renamed = create_guest(name="Pip", avatar="hen"), create_guest(access_version=1)
    Sanction.objects.create(user=banned, kind=Sanction.Kind.BAN, reason="rude")
    Sanction.objects.create(user=renamed, kind=Sanction.Kind.RENAME, reason="rude")
    as_user(banned).post(PAGE, {"name": "Pop", "avatar": "cow"})
    assert looks(banned) == ("Pip", "hen")
    assert as_user(renamed).post(PAGE, {"name": "Pop", "avatar": "cow"}).url == reverse("new_name")


def test_changes_are_limited():
    client = as_user(guest := create_guest())
    for number in range(31):
        client.post(PAGE, {"name": f"Pip {number}", "avatar": "owl"})
    assert looks(guest) == ("Pip 29", "owl")


def test_it_is_offered_on_a_guests_first_win_only_and_until_they_have_picked():
    def is_offered(user, match):
        return 'id="who-are-you"' in as_user(user).get(match.get_absolute_url()).text

    guest, sara = create_guest(), person()
    first, second = beat_bot(guest, Level.EASY), beat_bot(guest, Level.EASY)
    assert (is_offered(guest, first), is_offered(guest, second)) == (True, False)
    assert not is_offered(sara, beat_bot(sara))
    as_user(guest).post(PAGE, {"avatar": guest.avatar})
    assert not is_offered(guest, first)


@pytest.mark.parametrize("page", ["home", "account"])
def test_it_is_always_in_reach(page):
    assert f'href="{PAGE}?next=' in as_user(create_guest()).get(reverse(page)).text


def test_a_muted_guest_may_change_their_face_but_cannot_talk_through_their_name():
    guest = create_guest(name="Sara")
    Sanction.objects.create(user=guest, kind=Sanction.Kind.MUTE, reason="rude")
    assert as_user(guest).post(PAGE, {"name": "You are slow", "avatar": "owl"}).status_code == 200
    assert looks(guest)[0] == "Sara"
    as_user(guest).post(PAGE, {"name": "Sara", "avatar": "cow"})
    assert looks(guest) == ("Sara", "cow")


def test_a_guest_cannot_take_the_name_of_a_guest_in_their_tournament():
    sara, nima = create_guest(name="Sara"), create_guest(name="Nima")
    evenings.opened(sara, nima)
    answer = in_english(nima).post(PAGE, {"name": "sara", "avatar": "owl"})
    assert ("in one of your tournaments" in answer.text, looks(nima)[0]) == (True, "Nima")
