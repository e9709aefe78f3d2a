"""A decision holds on every page, and undoing it leaves nothing behind."""

import pytest

from accounts import services as accounts
from accounts import successions, user_data
from accounts.models import Sanction
from accounts.sanctions import Sanctioned, ensure_may_chat
from games.chat import services as chat
from games.matches import tables
from games.moderation.models import Action, Case
from games.moderation.services import hand_overs, reports, rights, sanctioning
from games.moderation.services.pairs import Pair
from khouki_site.common.refusals import NotAllowed
from tests.forms import forms_at, forms_in
from tests.games.moderation.scenes import (
    INSULT,
    administrator,
    appealed,
    browser_of,
    decide,
    fresh,
    moderator,
    quarrel,
    sanctioned,
    thrown,
    traded,
)
from tests.games.tournaments.evenings import opened
from tests.matches import dealt, people, person

pytestmark = pytest.mark.django_db


def offer(forms, action):
    form = next(form for form in forms if form.fields.get("action") == [action])
    return form.filled(reason="Not kind")


def lift_from_the_page(case):
    browser = browser_of(moderator())
    assert offer(forms_at(browser, case.get_absolute_url()), "lift").send(browser).url == "/admin/"


def chat_of(case):
    return [line.text for line in chat.readable(place=case.match, user=case.reports.get().reporter)]


@pytest.mark.parametrize("action", ["warn", "mute", "rename", "ban"])
def test_of_two_who_sanction_from_the_players_page_the_second_is_told(action):
    player, browsers = person(), [browser_of(moderator()), browser_of(moderator())]
    forms = [offer(forms_at(one, f"/admin/players/{player.pk}/"), action) for one in browsers]

    _first, second = (form.send(browser) for form, browser in zip(forms, browsers, strict=True))

    assert "has changed since you opened this page" in second.text
    assert player.sanctions.count() == 1
    if action != "rename":
        assert "Already in force" in second.text
        assert offer(forms_in(second), action).send(browsers[1]).status_code == 302


def test_an_older_form_takes_away_no_name_that_it_did_not_show():
    guest, tournament, browser = (
        accounts.create_guest(name="Stinker"),
        opened(),
        browser_of(moderator()),
    )
    rename = offer(forms_at(browser, f"/admin/players/{guest.pk}/"), "rename")
    retitle = offer(forms_at(browser, f"/admin/tournaments/{tournament.pk}/"), "retitle")
    accounts.name_guest(guest=guest, name="Rose")
    decide(moderator(), tournament, Action.RETITLE, name="Friday")

    assert [form.send(browser).status_code for form in (rename, retitle)] == [409, 409]
    assert (fresh(guest).guest_name, fresh(tournament).name) == ("Rose", "Friday")


@pytest.mark.parametrize("action", [Action.WARN, Action.MUTE, Action.BAN])
def test_a_won_appeal_lifts_a_sanction_that_was_given_twice(action):
    player = person()
    appeals = [appealed(sanctioned(player, action)) for _ in range(2)]

    lift_from_the_page(appeals[0])

    assert not Sanction.objects.in_force().exists()
    assert not Case.objects.open().exists()
    assert [line.kind_name for line in player.inbox.all()] == ["appeal_answered"]


def test_a_sanction_of_another_kind_or_for_another_case_outlasts_the_appeal():
    player = person()
    cases = [quarrel(player), quarrel(player)]
    for case in cases:
        decide(moderator(), case, Action.MUTE)
    warning = sanctioned(player, Action.WARN)

    lift_from_the_page(appealed(fresh(cases[0]).sanction))

    assert set(Sanction.objects.in_force()) == {fresh(cases[1]).sanction, warning}


def test_lifting_one_sanction_does_not_decide_an_appeal_that_was_passed_up():
    player = person()
    own, theirs = (appealed(sanctioned(player)) for _ in range(2))
    administrator()
    hand_overs.pass_up(staff=moderator(), case=theirs, text="Not sure")

    assert "This stays" in browser_of(moderator()).get(own.get_absolute_url()).text
    lift_from_the_page(own)

    assert list(Sanction.objects.in_force()) == [theirs.sanction]


@pytest.mark.parametrize("same_person", [True, False])
def test_an_appeal_against_an_inherited_mute_frees_the_same_persons_other_accounts(same_person):
    mute = sanctioned(first := person())
    successions.record(earlier=first, later=(second := person()), same_person=same_person)
    successions.record(earlier=second, later=(third := person()), same_person=True)
    with pytest.raises(Sanctioned):
        ensure_may_chat(third)

    lift_from_the_page(appealed(second.sanctions.get()))

    assert list(Sanction.objects.in_force()) == ([] if same_person else [mute])
    assert not third.inbox.exists()


@pytest.mark.parametrize("repair", [Action.HIDE, Action.HIDE_RECENT])
def test_messages_that_were_hidden_with_a_mute_come_back_when_it_is_lifted(repair):
    case = quarrel()
    decide(
        moderator(), case if repair == Action.HIDE else case.subject, Action.MUTE, repairs=[repair]
    )
    assert chat_of(case) == []

    lift_from_the_page(appealed(case.subject.sanctions.get()))

    assert chat_of(case) == [INSULT]


def test_a_message_that_another_decision_hid_stays_hidden():
    player = person()
    grave, mild = quarrel(player), quarrel(player)
    decide(moderator(), grave, Action.HIDE)
    decide(moderator(), mild, Action.MUTE, repairs=[Action.HIDE_RECENT])

    lift_from_the_page(appealed(player.sanctions.get()))

    assert (chat_of(grave), chat_of(mild)) == ([], [INSULT])


def test_a_case_that_was_passed_up_cannot_be_decided_from_any_other_page():
    pair, staff, boss = traded(), moderator(), administrator()
    match, earlier = pair.meetings()[:2]
    case, sibling = (
        reports.report(reporter=person(), player=player, kind=Case.Kind.THROWING, match=match)
        for player in reversed(pair.users)
    )
    on_a_name = reports.report_tournament(reporter=person(), tournament=opened())
    for passed in (case, on_a_name):
        hand_overs.pass_up(staff=staff, case=passed, text="Not sure")

    for thing, action in [
        (pair, Action.ANNUL_PAIR),
        (pair, Action.CLEAR_PAIR),
        (pair.one, Action.BAN),
        (pair.other, Action.BAN),
        (match, Action.ANNUL),
        (earlier, Action.ANNUL),
        (sibling, Action.ANNUL_PAIR),
        (on_a_name.tournament, Action.CALL_OFF),
    ]:
        with pytest.raises(rights.WithAdministrators):
            decide(staff, thing, action)
    page = browser_of(staff).get(pair.get_absolute_url()).text
    assert "passed to the administrators" in page
    assert "data-offer" not in page
    decide(staff, quarrel(pair.other), Action.MUTE)  # A new matter need not wait.
    decide(boss, pair, Action.ANNUL_PAIR)


def test_a_guest_who_changes_a_reported_name_in_time_cannot_take_it_back():
    guest = accounts.create_guest(name="Stinker")
    case = reports.report(reporter=person(), player=guest, kind=Case.Kind.NAME)
    tables.name_guest(guest=guest, name="Rose")
    assert "keeps that name" in browser_of(moderator()).get(case.get_absolute_url()).text

    decide(moderator(), case, Action.RENAME)

    assert (fresh(guest).guest_name, sanctioning.name_change_due(guest)) == ("Rose", None)
    with pytest.raises(NotAllowed):
        tables.name_guest(guest=guest, name="stin ker")


def test_a_renamed_guest_cannot_take_the_name_back_at_a_tournament():
    guest, tournament = accounts.create_guest(name="Stinker"), opened()
    sanctioned(guest, Action.RENAME)
    sanctioning.choose_new_name(user=fresh(guest), name="Rose")
    browser = browser_of(guest)

    page = browser.post(f"/t/{tournament.code}/join/", {"name": "Stinker"})

    assert "A moderator removed this name" in page.text
    assert fresh(guest).guest_name == "Rose"


def test_an_annulled_match_leaves_the_profiles_graph_totals_and_record():
    winner, loser, honest = people(3)
    for _ in range(2):
        thrown(winner, loser)
    match = thrown(winner, honest)
    gain = winner.rating_changes.latest("pk").gain

    def profile():
        return browser_of(loser).get(f"/players/{winner.username}/").context

    decide(moderator(), Pair.of(winner, loser), Action.ANNUL_PAIR)
    page = profile()
    points = page["rating"].points
    assert (page["graph"].lowest, page["graph"].highest) == (points - gain, points)
    assert (page["career"].total.won, sum(page["versus"])) == (1, 0)

    decide(moderator(), match, Action.ANNUL)
    assert (profile()["graph"], profile()["rating"]) == (None, None)


def test_an_account_is_not_told_of_a_sanction_that_stayed_with_its_guest():
    account, guest = person(), accounts.create_guest(name="Nima")
    dealt(guest, person())
    decide(moderator(), appealed(sanctioned(guest, Action.WARN)), Action.UPHOLD)

    user_data.carry_over(guest=guest, user=account)

    assert not account.inbox.exists()


def test_the_panel_says_that_the_player_reads_a_liftings_reason_only_if_they_appealed():
    mute, browser = sanctioned(person()), browser_of(moderator())
    assert "The player reads this" not in browser.get(f"/admin/sanctions/{mute.pk}/").text
    appealed(mute)
    assert "The player reads this" in browser.get(f"/admin/sanctions/{mute.pk}/").text
