import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import BlockedWord, User
from accounts.services import create_guest
from games.matches import endings
from games.models import ChatMessage, Match
from games.moderation.models import Action, Case
from games.moderation.panel import listings, pages
from games.moderation.services import reports, sanctioning, words
from khouki_site.operations import backups
from tests.games.moderation.scenes import (
    administrator,
    appealed,
    browser_of,
    decide,
    moderator,
    quarrel,
    sanctioned,
)
from tests.matches import dealt, people, person

pytestmark = pytest.mark.django_db
LISTS = ("cases/", "players/", "sanctions/", "matches/", "words/", "log/")


def found(folder, **query):
    answer = browser_of(moderator("Searcher")).get(f"/admin/{folder}/", query)
    User.objects.get(username="Searcher").delete()
    return list(answer.context["cl"].result_list)


def test_no_page_makes_more_queries_as_its_rows_grow():
    staff, rude = administrator(), person()
    browser = browser_of(staff)

    def more_rows():
        cache.clear()
        decide(moderator(), quarrel(rude), Action.WARN, repairs=[Action.HIDE])
        appealed(sanctioned(quarrel().subject))
        words.add(staff=staff, words=[BlockedWord(word=f"word {Case.objects.count()}")])
        return reports.report(reporter=create_guest(), player=rude, kind=Case.Kind.NAME)

    def queries(path):
        with CaptureQueriesContext(connection) as made:
            assert browser.get(f"/admin/{path}").status_code == 200
        return len(made)

    paths = ["", *LISTS, f"players/{rude.pk}/", f"cases/{more_rows().pk}/"]
    few = {path: queries(path) for path in paths}
    for _ in range(4):
        more_rows()

    assert {path: queries(path) for path in paths} == few


def test_the_desk_puts_the_most_urgent_first():
    player, *others = people(5)

    def reported(kind, by):
        return [reports.report(reporter=one, player=player, kind=kind) for one in by][-1]

    leaving = reported(Case.Kind.LEAVING, others[:1])
    name = reported(Case.Kind.NAME, others[:1])
    appeal = appealed(sanctioned(person()))
    stalling_of_many = reported(Case.Kind.STALLING, others)
    over, live, decided = quarrel(), quarrel(), quarrel()
    endings.end_by_moderator(match_id=over.match_id)
    decide(moderator(), decided, Action.DISMISS)

    desk = browser_of(moderator()).get("/admin/").context["cases"]

    assert list(desk) == [live, over, stalling_of_many, appeal, name, leaving]


def test_the_desk_counts_matches_by_the_day_on_which_they_ended(time_machine):
    time_machine.move_to("2026-03-21 21:00 +0000")  # Just past midnight in Tehran.
    for days_ago in (0, 2, 2, 9):
        match = dealt(*people(2))
        endings.end_by_moderator(match_id=match.pk)
        Match.objects.filter(pk=match.pk).update(ended_at=timezone.now() - timedelta(days_ago))
    dealt(*people(2))

    assert list(pages.matches_a_day().values()) == [1, 0, 2, 0, 0, 0, 0]
    assert browser_of(moderator()).get("/admin/").context["live"] == 1


def test_only_administrators_see_the_age_of_the_backup(monkeypatch):
    monkeypatch.setattr(backups, "latest", lambda: timezone.now() - timedelta(hours=70))

    assert "backup is 3 days old" in browser_of(administrator()).get("/admin/").text
    assert "backup" not in browser_of(moderator()).get("/admin/").text


@pytest.mark.parametrize("typed", ["علی‌کوچولو ۱۲", "علي كوچولو 12", "عـلیکوچولو١٢", "کوچولو"])
def test_search_forgives_spellings_and_digits(typed):
    account, guest = person("علی‌کوچولو ۱۲"), create_guest(name="علی کوچولو 12")
    case, _ = quarrel(account), quarrel()
    sanction = sanctioned(guest)

    assert set(found("players", q=typed)) == {account, guest}
    assert found("cases", q=typed) == [case]
    assert found("matches", q=typed) == [case.match]
    assert found("sanctions", q=typed) == [sanction]
    assert {entry.player for entry in found("log", q=typed)} == {account, guest}


def test_the_log_is_searched_by_moderator_reason_action_and_jalali_date(time_machine):
    time_machine.move_to("2026-03-21 09:00 +0000")
    old = sanctioned(person(), Action.BAN, by=moderator("Omid"), reason="فحاشی زیاد")
    time_machine.move_to("2026-03-25 09:00 +0000")
    sanctioned(person())

    for typed in ("omid", "فحاشي", "ban", "omid زياد", "۱۴۰۵/۱/۱"):
        assert [entry.sanction for entry in found("log", q=typed)] == [old], typed
    assert [entry.sanction for entry in found("log", action="ban")] == [old]
    assert found("sanctions", state="over") == [old]


def test_the_log_forgives_short_spellings_and_reads_a_date_as_it_shows_it(time_machine):
    time_machine.move_to("2026-03-21 09:00 +0000")
    mute = sanctioned(person("آوا"))
    time_machine.move_to("2026-03-25 09:00 +0000")
    sanctioned(person(), Action.BAN)

    for typed in ("اوا", "محرومیت از گفتگو", "۱ فروردین ۱۴۰۵"):
        assert [entry.sanction for entry in found("log", q=typed)] == [mute], typed
    assert found("players", q="اوا") == [mute.user]


def test_a_renamed_player_is_found_by_either_name():
    player = person("Tara")
    warning = sanctioned(player, Action.WARN)
    sanctioned(player, Action.RENAME)
    player.refresh_from_db()
    sanctioning.choose_new_name(user=player, name="تارا")

    assert found("players", q="tara") == [player]
    assert warning in [entry.sanction for entry in found("log", q="تارا")]


def test_a_ban_is_not_counted_as_leaving():
    player = person()
    dealt(player, *people(2))
    sanctioned(player, Action.BAN)
    assert listings.player_facts(player)["leavings"] == 0


def test_a_match_is_found_by_its_link_but_a_waiting_table_is_not_listed():
    match = dealt(*people(2))
    Match.objects.create(size=2)

    assert found("matches", q=f"https://example.org/m/{match.code}/") == [match]
    assert found("matches") == [match]


@pytest.mark.parametrize(
    "query",
    ["q=%00", "q=[a-(\\", "q=^]", "q=%D9%80", "q=" + "9" * 500, "p=99", "p=x", "o=7.x", "state=?"],
)
def test_no_list_breaks_on_a_strange_address(query):
    quarrel(), create_guest(name="Sara")
    browser = browser_of(moderator())

    for path in LISTS:
        assert browser.get(f"/admin/{path}?{query}", follow=True).status_code in (200, 400), path


def test_a_long_list_has_pages_that_keep_the_search():
    BlockedWord.objects.bulk_create(BlockedWord(word=f"word{number}") for number in range(31))

    page = browser_of(moderator()).get("/admin/words/", {"q": "word"}).text

    assert 'href="?q=word&amp;p=2"' in page
    assert [word.word for word in found("words", q="word", p=2)] == ["word0"]


def test_players_text_stays_text_on_every_page():
    markup, staff = '<img src=x onerror="1">', administrator()
    rude, hurt = person(markup), person(markup + "2")
    case = quarrel(rude, hurt, text=markup)
    reports.report(reporter=hurt, player=rude, kind=Case.Kind.NAME, note=markup)
    Match.objects.update(public=True)
    ChatMessage.objects.update(text=markup)
    decide(moderator(markup + "3"), case, Action.RENAME, markup)
    appeal = appealed(sanction := rude.sanctions.get(), markup)
    words.add(staff=staff, words=[BlockedWord(word=markup)])
    rows = [f"cases/{one.pk}/" for one in Case.objects.all()]
    rows += [f"players/{rude.pk}/", f"sanctions/{sanction.pk}/", f"matches/{case.match_id}/"]

    shown = [browser_of(staff).get(f"/admin/{path}").text for path in ("", *LISTS, *rows)]
    shown.append(browser_of(staff).get("/admin/players/", {"q": markup}).text)
    decide(staff, appeal, Action.UPHOLD, markup)
    shown += [browser_of(rude).get(path).text for path in ("/sanctions/", "/sanctions/new-name/")]

    for page in shown:
        assert "&lt;img src=x" in page
        assert "<img src=x" not in page
        assert not re.search(r"<style|\sstyle=|<script(?![^>]*\ssrc=)", page)
