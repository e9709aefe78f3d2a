"""Every search box takes what the site itself shows: names, links, codes and dates."""

import pytest
from django.urls import reverse
from django.utils import translation

from accounts.models import BlockedWord, User
from accounts.services import create_guest
from games.moderation.models import Action
from khouki_site.common.dates import show_moment
from tests.finished import ended_after
from tests.games.moderation.scenes import browser_of, fresh, moderator, quarrel, sanctioned
from tests.matches import dealt, people, person

pytestmark = pytest.mark.django_db
NAME = "آرش‌کمانگیر_۷۷"


@pytest.fixture
def panel():
    browser = browser_of(moderator("Keeper"))
    return lambda path, q: list(browser.get(f"/admin/{path}/", {"q": q}).context["cl"].result_list)


def test_a_player_is_found_by_an_at_name_a_link_or_a_quotation(client, panel):
    player = person(NAME)
    match = ended_after(0, player, person(), public=True)
    link = "https://khouki2.example:8443" + reverse("player", args=[NAME])
    for typed in (f"@{NAME}", f"\u200e{NAME}@", f"«{NAME}»،", "ارش کمانگیر_77", f"{link}?a=1)."):
        assert client.get("/players/", {"q": typed}).context["found"] == [player], typed
        assert client.get("/replays/", {"player": typed}).context["page"].matches == [match], typed
        assert (panel("players", typed), panel("matches", typed)) == ([player], [match]), typed
    assert client.get(f"/players/@{NAME}/").context["player"] == player


def test_a_placeholder_name_finds_its_player(client, panel):
    player = person()
    match = ended_after(0, player, person(), public=True)
    sanctioned(player, Action.RENAME, length=None)
    for typed in (fresh(player).name, f"بی نام ({player.pk})", f"بينام {player.pk}"):
        assert client.get("/replays/", {"player": typed}).context["page"].matches == [match], typed
        assert client.get("/players/", {"q": typed}).context["found"] == [player], typed
        assert panel("players", typed) == [player], typed


def test_only_a_bare_number_is_taken_for_an_id(panel):
    other = person("Sara", pk=4321)
    pouya = person("Pouya4321")
    assert panel("players", "Pouya4321") == [pouya]
    assert set(panel("players", "۴۳۲۱")) == {other, pouya}
    assert panel("players", "🩷") == []


@pytest.mark.parametrize("language", ["fa", "en"])
def test_the_panel_finds_a_guest_by_the_name_that_it_shows(panel, language):
    person("Nima", pk=4007)
    guests = [create_guest(), create_guest(name="سارا")]
    person("سارا")
    with translation.override(language):
        names = [guest.name for guest in guests]
    assert [panel("players", name) for name in names] == [[guest] for guest in guests]


def test_a_matchs_link_finds_that_match_alone_in_every_list(panel):
    case = quarrel()
    stranger = person("https", pk=4321)
    dealt(stranger, person("example"))
    code = case.match.code
    for typed in (
        f"https://4321.example:4321/m/{code}/",
        f"بیا این‌جا: khouki4321.example/m/{code.upper()}،",
        f"(https://khouki.example/m/{code}/replay/?move=4321)",
        code,
    ):
        assert (panel("matches", typed), panel("cases", typed)) == ([case.match], [case]), typed
        assert set(panel("players", typed)) == set(User.objects.filter(seats__match=case.match))


def test_a_row_of_the_panel_shows_its_matchs_code():
    match = dealt(*people(2))
    assert f">{match.code}<" in browser_of(moderator()).get("/admin/matches/").text


@pytest.mark.parametrize("language", ["fa", "en"])
def test_a_moment_copied_from_a_row_finds_that_days_rows(client, panel, language, time_machine):
    time_machine.move_to("2026-12-01T10:00Z")
    sanctioned(quarrel().subject)
    time_machine.move_to("2026-12-03T10:00Z")
    case = quarrel()
    sanction, match = sanctioned(case.subject), ended_after(0, *people(2), public=True)
    with translation.override(language):
        typed = show_moment(case.opened_at)

    assert (panel("cases", typed), panel("sanctions", typed)) == ([case], [sanction])
    assert set(panel("matches", typed)) == {case.match, match}
    assert {entry.player for entry in panel("log", typed)} == {case.subject}
    page = client.get("/replays/", {"since": typed, "until": typed}).context["page"]
    assert page.matches == [match]


@pytest.mark.parametrize(
    "text", ["می‌مونی؟", "میم", "م.ی.م.و.ن", "میمونی", "بازی خوبی بود " * 12 + "میمون", "!"]
)
def test_the_word_lists_search_gives_the_filters_verdict(text):
    BlockedWord.objects.create(word="میمون")
    page = browser_of(moderator()).get("/admin/words/", {"q": text}).text
    blocked = BlockedWord.objects.found_in(text)
    assert ("This would be blocked" in page, "No word on the list" in page) == (
        blocked,
        not blocked,
    )
