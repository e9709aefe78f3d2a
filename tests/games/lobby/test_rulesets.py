import pytest

from games.lobby.listing import render_lobby
from games.lobby.quick_match import queue
from games.lobby.quick_match.pairing import pair_waiting
from games.matches import tables
from games.models import SLOW_CLOCKS, Match
from games.rules import CLASSIC, PRETTY
from tests.friends import invited_to_a_table
from tests.matches import be_present, dealt, in_english, now_at, people, person, play_out, waiting

pytestmark = pytest.mark.django_db

FORMS = {
    "bots": ("/play/bot/", {}),
    "public": ("/play/friends/", {"size": 4, "public": "on"}),
    "slow": ("/play/friends/", {"size": 2, "clock": SLOW_CLOCKS[0]}),
    "one phone": ("/play/phone/", {"name": ["Sara", "Nima"]}),
}
TAG = "Pretty pigs"


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("chosen", "stored"), [({}, "classic"), ({"ruleset": "pretty"}, "pretty")])
def test_every_way_into_a_match_takes_a_ruleset(form, chosen, stored):
    path, fields = FORMS[form]

    in_english(person()).post(path, fields | chosen)

    assert Match.objects.get().ruleset == stored


@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/play/bot/", {"size": 5}),
        ("/play/friends/", {"size": 6, "public": "on"}),
        ("/play/phone/", {"name": ["Aa", "Bb", "Cc", "Dd", "Ee"]}),
        ("/tournaments/new/", {"name": "Class 5B", "size": 5}),
    ],
)
def test_too_many_players_are_told_how_many_fit(path, fields):
    page = in_english(person()).post(path, fields | {"ruleset": "pretty"}).text

    assert "has room for 4 players at most" in page
    assert path == "/play/bot/" or 'data-most-seats="4" checked' in page
    assert not Match.objects.exists()


def test_an_unknown_ruleset_makes_no_match():
    for path, fields in FORMS.values():
        assert in_english(person()).post(path, fields | {"ruleset": "ugly"}).status_code in (
            200,
            400,
        )
    assert not Match.objects.exists()


def test_quick_match_stays_classic():
    for user in people(2):
        in_english(user).post("/play/quick/", {"size": 2, "ruleset": "pretty"})
        queue.renew(user=user)
    pair_waiting()

    assert Match.objects.get().ruleset == "classic"


def test_the_host_of_an_invitation_chooses_before_the_deal():
    host, friend = people(2)
    play_out(dealt(host, friend))
    match = invited_to_a_table(host, friend)

    in_english(host).post(f"{match.get_absolute_url()}ruleset/", {"ruleset": "pretty"})

    assert f"invites you to play: {TAG}, No clock." in in_english(friend).get("/inbox/").text


def test_an_invited_players_open_page_hears_of_another_game(django_capture_on_commit_callbacks):
    host, friend = people(2)
    play_out(dealt(host, friend))
    match = invited_to_a_table(host, friend)

    def stamp_after_choosing(ruleset):
        with django_capture_on_commit_callbacks(execute=True):
            tables.set_ruleset(match_id=match.pk, user=host, ruleset=ruleset)
        friend.refresh_from_db()
        return friend.access_version

    assert stamp_after_choosing(CLASSIC) < stamp_after_choosing(PRETTY)


def test_only_the_host_of_a_small_waiting_table_may_change_its_game():
    host, other = people(2)
    for user, match in [
        (other, waiting(host, other, size=3)),
        (host, waiting(host, size=5)),
        (host, dealt(host, other)),
    ]:
        in_english(user).post(f"{match.get_absolute_url()}ruleset/", {"ruleset": "pretty"})
        assert now_at(match).match.ruleset == "classic"


def test_the_lobby_and_the_home_page_name_only_the_other_game():
    match = waiting(host := person(), public=True)
    be_present(host, match)
    assert TAG not in render_lobby().seen_by(None, "en")[-1]
    assert "data-ruleset-tag" not in in_english(host).get("/").text

    tables.set_ruleset(match_id=match.pk, user=host, ruleset=PRETTY)

    assert TAG in render_lobby().seen_by(None, "en")[-1]
    assert "data-ruleset-tag" in in_english(host).get("/").text


def test_replays_are_filtered_by_ruleset():
    classic, pretty = dealt(*people(2), public=True), dealt(*people(2), public=True, ruleset=PRETTY)
    for match in (classic, pretty):
        play_out(match)

    for asked, found in {"": [classic, pretty], "classic": [classic], "pretty": [pretty]}.items():
        page = in_english(person()).get("/replays/", {"ruleset": asked}).text
        assert [match for match in (classic, pretty) if match.code in page] == found
        assert (f"<span>{TAG}</span>" in page) == (pretty in found)
