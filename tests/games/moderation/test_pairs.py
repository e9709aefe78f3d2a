"""Thrown games: a pair's history, the desk's list, and annulling a pair's results."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts import user_data
from games import ratings
from games.models import Match, Rating, RatingEntry, Seat, StoredReview, WeeklyScore
from games.moderation.models import Action, AuditEntry, Case
from games.moderation.panel.pair_history import history_of
from games.moderation.services import pairs, reports, traded_results
from games.moderation.services.pairs import Pair
from games.review import worker
from khouki_site.common.refusals import NotAllowed, Refused
from tests.games.moderation.scenes import browser_of, decide, moderator, thrown
from tests.matches import now_at, people, person
from tests.queries import queries_for

pytestmark = pytest.mark.django_db


@pytest.fixture
def pair():
    return Pair.of(person("Sara"), person("Nima"))


def result(winner, *others, departure="", days_ago=0, moves=30):
    """A rated result, without its moves. `departure` is the last player's."""
    at, reason = timezone.now() - timedelta(days=days_ago), "left" if departure else "won"
    match = Match.objects.create(
        state="finished",
        size=1 + len(others),
        rated=True,
        started_at=at - timedelta(seconds=moves * 5),
        ended_at=at,
        end_reason=reason,
        move_count=moves,
    )
    seats = [
        Seat(match=match, index=index, user=user, place=2 if index else 1)
        for index, user in enumerate([winner, *others])
    ]
    seats[-1].departure = departure
    with time_machine.travel(at):
        ratings.enter_result(match=match, seats=Seat.objects.bulk_create(seats))
    return match


def listed(staff=None):
    return [suspicion.pair for suspicion in traded_results.for_desk(staff or moderator())]


def accuse(player, match=None, by=None):
    kind = Case.Kind.THROWING
    return reports.report(reporter=by or person(), player=player, kind=kind, match=match)


# A letter is a meeting's winner. After a capital, the loser had resigned.
@pytest.mark.parametrize(
    ("meetings", "is_listed"),
    [
        ("SS", False),
        ("SSS", True),
        ("SNS", True),
        ("NNNsns", True),
        ("NNNsnsn", False),
        ("s" * 7, False),
        ("s" * 8, True),
        ("n" * 8 + "s", False),
        ("n" * 9 + "s", True),
        ("sn" * 6, False),
    ],
)
def test_the_desk_lists_pairs_who_give_up_or_always_lose(pair, meetings, is_listed):
    for letter in meetings:
        users = pair.users if letter in "sS" else pair.users[::-1]
        result(*users, departure="resigned" if letter.isupper() else "")

    assert listed() == [pair] * is_listed
    assert traded_results.looks_traded(pair) == is_listed
    assert not RatingEntry.objects.filter(kind="annulment").exists()


def test_old_results_bans_and_leaving_a_table_that_a_third_won_are_no_gifts(pair):
    for _ in range(2):
        result(*pair.users, departure="clock")
    result(*pair.users, departure="resigned", days_ago=31)
    result(*pair.users, departure="removed")
    result(person(), *pair.users, departure="resigned")
    assert listed() == []

    result(pair.one, person(), pair.other, departure="resigned")
    [suspicion] = traded_results.for_desk(moderator())
    assert (suspicion.meetings, suspicion.gifts, suspicion.wins) == (5, 3, 4)


def test_a_pair_that_was_found_honest_comes_back_only_for_later_matches(pair):
    for _ in range(2):
        for _ in range(3):
            assert listed() == []
            result(*pair.users, departure="resigned")
        assert listed() == [pair]
        decide(moderator(), pair, Action.CLEAR_PAIR)
        assert listed() == []
    assert pair.standing().count() == 6


def test_the_history_has_each_figure(pair):
    sara, nima = pair.users
    result(nima, sara, days_ago=2)
    reviewed = [result(sara, nima, departure="resigned", moves=moves) for moves in (9, 10)]
    result(sara, person())
    for match, skills in zip(reviewed, ([90, 20], [80, None]), strict=True):
        scores = [{"skill": skill} for skill in skills]
        StoredReview.objects.create(match=match, state="done", result={"scores": scores})

    history = history_of(pair)

    figures = [(side.wins, side.given_up, side.skill) for side in history.sides]
    assert (figures, history.total, history.short) == ([(2, 0, 85), (1, 2, 20)], 3, 1)
    assert history.sides[1].gain == ratings.points_of(nima.pk) - 1500
    page = browser_of(moderator()).get(pair.get_absolute_url()).text
    assert "moves: 9, in 45 seconds" in page
    assert "skill 20" in page


def test_a_case_shows_the_history_with_whoever_gained_most(pair):
    sara, nima = pair.users
    stranger, browser = person(), browser_of(moderator())
    match = thrown(stranger, nima)
    for _ in range(2):
        result(sara, nima)

    def shown(case):
        return browser.get(case.get_absolute_url()).context["history"]

    assert shown(accuse(nima)).pair == pair
    assert shown(accuse(nima, match)).pair == Pair.of(nima, stranger)
    assert shown(accuse(person())) is None


def test_one_action_annuls_all_their_results_and_no_others(pair):
    sara, nima = pair.users
    third, fourth = people(2)
    ratings.annul(match=result(sara, nima))
    result(sara, nima, days_ago=60), result(sara, third, nima)
    honest = result(fourth, nima)
    earned = honest.rating_entries.get().changes.get(user=nima).mu_gain
    latest = thrown(sara, nima)
    version = now_at(latest).match.version

    decide(moderator(), pair, Action.ANNUL_PAIR)

    def stored():
        tallies = WeeklyScore.objects.values_list("user", "week", "gain", "matches", "wins")
        return set(Rating.objects.values_list("user", "points", "matches", "wins")), set(tallies)

    mu = dict(Rating.objects.values_list("user", "mu"))
    assert [mu[user.pk] for user in (sara, third, nima)] == pytest.approx([25, 25, 25 + earned])
    assert not Match.objects.get(pk=honest.pk).is_annulled
    assert now_at(latest).match.version > version
    assert AuditEntry.objects.get().player_name == "Sara / Nima"
    before = stored()
    ratings.rebuild()
    assert stored() == before
    with pytest.raises(Refused):
        decide(moderator(), pair, Action.ANNUL_PAIR)


def test_a_very_long_history_is_annulled_from_its_end(pair, monkeypatch):
    monkeypatch.setattr(pairs, "MOST_ANNULLED", 2)
    oldest, *_ = (result(*pair.users, days_ago=days) for days in (3, 2, 1))
    decide(moderator(), pair, Action.ANNUL_PAIR)
    assert list(pair.standing()) == [oldest]


def test_a_warning_on_the_case_can_annul_them_along_with_it(pair):
    result(*pair.users)
    case = accuse(pair.other, thrown(*pair.users))
    decide(moderator(), case, Action.WARN, repairs=[Action.ANNUL_PAIR, Action.ANNUL])
    assert not pair.standing().exists()
    assert pair.other.sanctions.count() == 1


def test_whoever_sat_with_them_or_reported_them_stands_back(pair):
    witness, reporter = moderator(), moderator()
    result(pair.one, witness, pair.other)
    accuse(pair.other, by=reporter)
    for staff in (witness, reporter):
        with pytest.raises(NotAllowed):
            decide(staff, pair, Action.ANNUL_PAIR)


def test_staff_do_not_see_their_own_pair_and_strangers_are_no_pair():
    staff, friend = moderator(), person()
    own = Pair.of(staff, friend)
    for _ in range(3):
        result(staff, friend, departure="resigned")

    assert (listed(staff), listed()) == ([], [own])
    assert browser_of(staff).get(own.get_absolute_url()).status_code == 404
    browser = browser_of(moderator())
    for other in (friend.pk, person().pk, 10**30):
        assert browser.get(f"/admin/pairs/{friend.pk}/{other}/").status_code == 404


def test_deleting_the_losing_account_hides_nothing(pair):
    for _ in range(3):
        result(*pair.users, departure="resigned")
    user_data.delete_account(user=pair.other)
    assert listed() == [pair]
    decide(moderator(), pair, Action.ANNUL_PAIR)
    assert (ratings.points_of(pair.one.pk), listed()) == (1500, [])


def test_a_button_asks_for_the_missing_reviews(pair, django_capture_on_commit_callbacks):
    match, browser = thrown(*pair.users), browser_of(moderator())
    with django_capture_on_commit_callbacks() as callbacks:
        page = browser.post(f"/admin/pairs/review/{pair.one.pk}/{pair.other.pk}/", follow=True)
    assert StoredReview.objects.get().match == match
    assert "Reviews are on their way" in page.text
    assert worker.wake in callbacks


def test_neither_page_makes_more_queries_as_meetings_grow(pair):
    browser = browser_of(moderator())

    def queries_after_more():
        others = people(2)
        for users in [pair.users, others] * 3:
            result(*users, departure="resigned")
        return [len(queries_for(browser, path)) for path in ("/admin/", pair.get_absolute_url())]

    assert queries_after_more() == queries_after_more()
