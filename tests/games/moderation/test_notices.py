"""What pages say about sanctions, annulments and deleted players."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone, translation

from accounts import user_data
from accounts.reasons import StockReason
from games.matches import leaving
from games.moderation.models import Action, AuditEntry, Case
from khouki_site.common.dates import show_moment
from khouki_site.common.models import SiteControls
from tests.games.moderation.scenes import DAY, appealed, browser_of, decide, moderator, sanctioned
from tests.matches import as_user, dealt, now_at, people, person, quick

pytestmark = pytest.mark.django_db

HOUR = timedelta(hours=1)


def rated_result():
    sara, nima = person("Sara"), person("Nima")
    match = quick(sara, nima)
    leaving.resign(match_id=match.pk, user=sara)
    return match, sara, nima


def unlock_timer(user, match):
    chat = as_user(user).get(f"{match.get_absolute_url()}chat/").text
    timer = re.search(r'id="chat-unlocks"[^>]*every (\d+)s', chat)
    return timer and int(timer[1])


@pytest.mark.parametrize("lengths", [(HOUR, 7 * DAY), (7 * DAY, HOUR)])
def test_of_two_mutes_only_the_longer_is_shown(lengths):
    muted = person()
    match = dealt(muted, person())
    ends = {length: sanctioned(muted, length=length).expires_at for length in lengths}
    for path in ("/rules/", f"{match.get_absolute_url()}chat/"):
        page = as_user(muted).get(path).text
        assert show_moment(ends[7 * DAY]) in page
        assert show_moment(ends[HOUR]) not in page


def test_a_locked_chat_is_fetched_again_when_the_last_mute_runs_out():
    muted, other = people(2)
    match = dealt(muted, other)
    sanctioned(muted, length=HOUR)
    sanctioned(muted, length=2 * HOUR)
    assert unlock_timer(muted, match) == pytest.approx(7200, abs=60)
    assert unlock_timer(other, match) is None
    sanctioned(muted, length=None)
    assert unlock_timer(muted, match) is None


def test_so_is_a_chat_that_the_flood_pause_locked():
    users = people(2)
    match = dealt(*users, public=True)
    SiteControls.objects.create(pk=1, calm_until=timezone.now() + HOUR)
    assert unlock_timer(users[0], match) == pytest.approx(3600, abs=60)


@pytest.mark.parametrize(("written", "read"), [("fa", "en"), ("en", "fa")])
def test_a_stock_reason_reaches_the_reader_in_their_language(written, read):
    def wording(language):
        with translation.override(language):
            return str(StockReason.ABUSE.label), str(StockReason.UPHELD.label)

    player = person()
    appealed(sanctioned(player, Action.BAN, reason=wording(written)[0]))
    decide(moderator(), Case.objects.get(), Action.UPHOLD, wording(written)[1])
    browser = as_user(player)
    browser.cookies["django_language"] = read

    pages = [browser.get("/sanctions/"), browser.get("/rules/"), browser.post("/play/bot/")]

    assert wording(read)[1] in pages[0].text
    for page in pages:
        assert wording(read)[0] in page.text
        assert wording(written)[0] not in page.text


def test_an_annulment_reaches_open_results():
    match, sara, _ = rated_result()
    before = now_at(match).match.version
    decide(moderator(), match, Action.ANNUL)
    assert now_at(match).match.version > before
    assert 'class="gain' not in as_user(sara).get(f"{match.get_absolute_url()}panel/").text


@pytest.mark.parametrize("path", ["/replays/", "/players/Sara/", "/admin/matches/", "/m/{}/"])
def test_an_annulled_match_is_no_longer_called_rated(path):
    match, _, _ = rated_result()
    browser, rated = browser_of(staff := moderator()), re.compile(r">\s*Rated\s*</(span|small|h1)")
    assert rated.search(browser.get(path.format(match.code)).text)
    decide(staff, match, Action.ANNUL)
    page = browser.get(path.format(match.code)).text
    assert not rated.search(page)
    assert "annulled" in page.lower()


def test_the_log_names_the_players_of_an_annulled_match():
    match, _, _ = rated_result()
    decide(staff := moderator(), match, Action.ANNUL)
    assert set(AuditEntry.objects.get().player_name.split(" / ")) == {"Sara", "Nima"}
    assert 'data-entry="annul"' in browser_of(staff).get("/admin/log/", {"q": "nima"}).text


def test_an_old_result_shows_no_rating_for_a_deleted_player():
    match, sara, nima = rated_result()
    user_data.delete_account(user=sara)
    page = as_user(nima).get(match.get_absolute_url()).text
    assert (page.count('class="rating"'), page.count("gain up"), "gain down" in page) == (
        1,
        1,
        False,
    )
