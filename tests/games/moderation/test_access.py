"""Every address and action of the panel, against the table of who may use it."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.contrib import admin
from django.db import transaction
from django.urls import URLResolver, reverse
from django.utils.timezone import localdate
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import BlockedWord
from accounts.services import create_guest
from games.matches import leaving, snapshots
from games.models import Seed, StoredMove
from games.moderation.models import Action, AuditEntry
from games.moderation.panel.offers import EFFECTS
from games.moderation.panel.rendering import address_of
from games.moderation.services import hand_overs, reports
from tests.games.moderation.scenes import (
    administrator,
    appealed,
    browser_of,
    moderator,
    quarrel,
    sanctioned,
    traded,
)
from tests.games.tournaments.evenings import opened
from tests.matches import PASSWORD, people, person, quick
from tests.rooms import closed, named

pytestmark = pytest.mark.django_db

ROLES = ("visitor", "guest", "player", "moderator", "administrator")
STAFF, ADMINISTRATOR, NOBODY = {"moderator", "administrator"}, {"administrator"}, set()

# The address's name: the row that it takes, who may open it, and who may send its form.
PAGES = {
    "index": (None, STAFF, NOBODY),
    "handbook": (None, STAFF, NOBODY),
    "controls": (None, ADMINISTRATOR, ADMINISTRATOR),
    "operator": (None, ADMINISTRATOR, ADMINISTRATOR),
    "figures": (None, ADMINISTRATOR, NOBODY),
    "flood_pause": (None, NOBODY, STAFF),
    "code": (None, STAFF, STAFF),
    "second_factor": (None, STAFF, STAFF),
    "moderation_case_changelist": (None, STAFF, NOBODY),
    "moderation_case_change": ("case", STAFF, STAFF),
    "take_case": ("case", NOBODY, STAFF),
    "give_back_case": ("held", STAFF, ADMINISTRATOR),  # And its holder. A GET leads to the list.
    "pass_up_case": ("case", NOBODY, STAFF),
    "case_note": ("case", NOBODY, STAFF),
    "player_note": ("player", NOBODY, STAFF),
    "remove_note": ("note", STAFF, ADMINISTRATOR),  # And its writer. A GET leads to the desk.
    "pair": ("pair", STAFF, STAFF),
    "review_pair": ("pair", NOBODY, STAFF),
    "accounts_user_changelist": (None, STAFF, NOBODY),
    "accounts_user_change": ("player", STAFF, STAFF),
    "accounts_sanction_changelist": (None, STAFF, NOBODY),
    "accounts_sanction_change": ("mute", STAFF, STAFF),
    "games_match_changelist": (None, STAFF, NOBODY),
    "games_match_change": ("live", STAFF, STAFF),
    "games_room_changelist": (None, STAFF, NOBODY),
    "games_room_change": ("room", STAFF, STAFF),
    "tournaments_tournament_changelist": (None, STAFF, NOBODY),
    "tournaments_tournament_change": ("tournament", STAFF, STAFF),
    "schedule_tournament": (None, ADMINISTRATOR, ADMINISTRATOR),
    "accounts_blockedword_changelist": (None, STAFF, NOBODY),
    "add_word": (None, NOBODY, STAFF),
    "add_starter_words": (None, NOBODY, STAFF),
    "remove_word": ("word", NOBODY, STAFF),
    "moderation_auditentry_changelist": (None, STAFF, NOBODY),
    "login": (None, STAFF, STAFF),
    "logout": (None, NOBODY, set(ROLES)),
}
FORMS = {
    "controls": {"notice": "Hello"},
    "operator": {"name": "The school", "contact": "021 555"},
    "flood_pause": {"paused": "on"},
    "add_word": {"word": "turnip"},
    "moderation_case_change": {"action": "dismiss", "reason": "Why"},
    "pass_up_case": {"text": "Why"},
    "case_note": {"text": "Hello"},
    "player_note": {"text": "Hello"},
    "pair": {"action": "annul_pair", "reason": "Why"},
    "accounts_user_change": {"action": "warn", "reason": "Why"},
    "accounts_sanction_change": {"action": "lift", "reason": "Why"},
    "tournaments_tournament_change": {"action": "call_off", "reason": "Why"},
    "schedule_tournament": {"name": "Friday", "day": localdate() + timedelta(2), "time": "20"},
    "games_room_change": {"action": "close_room", "reason": "Why"},
    "games_match_change": {"action": "end_match", "reason": "Why"},
}
# The page's row: who may take each action there. Nobody may take any other.
SANCTIONS = (Action.WARN, Action.MUTE, Action.RENAME, Action.BAN)
ON_A_CASE = (Action.DISMISS, Action.HIDE, Action.HIDE_RECENT, Action.END_MATCH)
ON_A_ROOM = (Action.RENAME_ROOM, Action.CLOSE_ROOM)
ACTIONS = {
    "case": dict.fromkeys([*SANCTIONS, *ON_A_CASE], STAFF),
    "case_on_staff": dict.fromkeys(SANCTIONS, ADMINISTRATOR) | dict.fromkeys(ON_A_CASE, STAFF),
    "appeal": {Action.LIFT: STAFF, Action.UPHOLD: STAFF},
    "appeal_of_staff": {Action.LIFT: ADMINISTRATOR, Action.UPHOLD: ADMINISTRATOR},
    "player": {
        **dict.fromkeys([*SANCTIONS, Action.HIDE_RECENT], STAFF),
        Action.APPOINT: ADMINISTRATOR,
    },
    "colleague": {
        **dict.fromkeys([*SANCTIONS, Action.RELIEVE, Action.FACTOR_OFF], ADMINISTRATOR),
        Action.HIDE_RECENT: STAFF,
    },
    "mute": {Action.LIFT: STAFF},
    "mute_of_staff": {Action.LIFT: ADMINISTRATOR},
    "live": {Action.END_MATCH: STAFF},
    "rated": {Action.ANNUL: STAFF},
    "pair": {Action.ANNUL_PAIR: STAFF, Action.CLEAR_PAIR: STAFF},
    "case_on_pair": dict.fromkeys(
        [*SANCTIONS, Action.DISMISS, Action.HIDE_RECENT, Action.ANNUL, Action.ANNUL_PAIR], STAFF
    ),
    "passed_up": dict.fromkeys([*SANCTIONS, *ON_A_CASE], ADMINISTRATOR),
    "room": dict.fromkeys(ON_A_ROOM, STAFF),
    "closed_room": {Action.RENAME_ROOM: STAFF, Action.REOPEN_ROOM: STAFF},
    "case_on_room": dict.fromkeys(
        [*SANCTIONS, *ON_A_ROOM, Action.DISMISS, Action.HIDE_RECENT], STAFF
    ),
    "tournament": {Action.RETITLE: STAFF, Action.CALL_OFF: STAFF},
    "case_on_tournament": dict.fromkeys(
        [*SANCTIONS, Action.DISMISS, Action.HIDE_RECENT, Action.RETITLE, Action.CALL_OFF], STAFF
    ),
}


@pytest.fixture
def rows():
    colleague, rated = moderator(), quick(*people(2))
    TOTPDevice.objects.create(user=colleague)
    leaving.resign(match_id=rated.pk, user=rated.seats.first().user)
    case, case_on_staff = quarrel(), quarrel(colleague)
    mute, mute_of_staff = sanctioned(person()), sanctioned(colleague, by=administrator())
    held, passed_up, pair = quarrel(), quarrel(), traded()
    hand_overs.take(staff=colleague, case=held)
    hand_overs.pass_up(staff=colleague, case=passed_up, text="Why")
    return SimpleNamespace(
        held=held,
        passed_up=passed_up,
        note=passed_up.notes.get(),
        pair=pair,
        case_on_pair=reports.report(
            reporter=person(), player=pair.other, kind="throwing", match=pair.meetings()[0]
        ),
        case=case,
        case_on_staff=case_on_staff,
        appeal=appealed(mute),
        appeal_of_staff=appealed(mute_of_staff),
        player=person(),
        colleague=colleague,
        mute=mute,
        mute_of_staff=mute_of_staff,
        live=case.match,
        rated=rated,
        tournament=(tournament := opened()),
        case_on_tournament=reports.report_tournament(reporter=person(), tournament=tournament),
        room=(room := named(person())),
        closed_room=closed(),
        case_on_room=reports.report_room(reporter=person(), room=room),
        word=BlockedWord.objects.create(word="cabbage"),
    )


def browser_as(role):
    makers = dict(
        zip(ROLES, (lambda: None, create_guest, person, moderator, administrator), strict=True)
    )
    return browser_of(makers[role]())


def names_in(patterns):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from names_in(pattern.url_patterns)
        else:
            yield pattern.name


def attempt(send, path, fields=None):
    """Whether it was let through, and what it logged. The database is put back afterwards."""
    before = AuditEntry.objects.latest("pk").pk
    with transaction.atomic():
        answer = send(path, fields)
        logged = [entry.action for entry in AuditEntry.objects.filter(pk__gt=before)]
        transaction.set_rollback(True)
    assert answer.status_code < 500
    return answer.status_code < 400 and "/login/" not in answer.get("Location", ""), logged


def test_the_tables_lack_no_address_and_no_action():
    assert sorted(names_in(admin.site.get_urls()), key=str) == sorted(PAGES)
    assert {action for allowed in ACTIONS.values() for action in allowed} == set(EFFECTS)


@pytest.mark.parametrize("role", ROLES)
def test_each_address_opens_to_whom_the_table_says(role, rows):
    browser = browser_as(role)

    for name, (row, readers, writers) in PAGES.items():
        named = rows.pair.users if row == "pair" else [getattr(rows, row)] if row else []
        path = reverse(f"admin:{name}", args=[one.pk for one in named])
        # An address that takes only POST sends those who may use it to a page.
        opens = role in (readers or writers)
        assert attempt(browser.get, path) == (opens, []), f"GET {name}"
        through, logged = attempt(browser.post, path, FORMS.get(name))
        assert through == (role in writers), f"POST {name}"
        assert through or not logged, f"POST {name}"


@pytest.mark.parametrize("role", ROLES)
def test_each_action_is_offered_to_and_taken_by_whom_the_table_says(role, rows):
    browser = browser_as(role)

    for row, allowed in ACTIONS.items():
        path = address_of(getattr(rows, row))
        page = browser.get(path).text
        for action in [*EFFECTS, Action.CONTROLS]:
            may = role in allowed.get(action, NOBODY)
            fields = {"action": action, "reason": "Why", "length": "day"}
            assert attempt(browser.post, path, fields) == (may, [action] * may), (row, action)
            assert (f'data-offer="{action}"' in page) == may, (row, action)


def test_the_panel_holds_no_moves_seeds_groups_or_devices():
    held = {model._meta.model_name for model in admin.site._registry}

    assert held == {
        "case",
        "user",
        "sanction",
        "match",
        "room",
        "tournament",
        "blockedword",
        "auditentry",
    }


def test_a_live_matchs_pages_do_not_depend_on_its_hands_deck_or_seed(rows):
    browser = browser_as("administrator")
    paths = [rows.case.get_absolute_url(), f"/admin/matches/{rows.live.pk}/", "/admin/matches/"]

    def pages():
        snapshots.forget_all()
        lines = (line for path in paths for line in browser.get(path).text.splitlines())
        return [line for line in lines if "csrfmiddlewaretoken" not in line]

    assert not StoredMove.objects.filter(match=rows.live).exists()
    before = pages()
    Seed.objects.filter(match=rows.live).update(secret=bytes(32))

    assert pages() == before
    assert any("data-pig" in line for line in before)


@pytest.mark.parametrize("lookup", ["password__startswith", "recovery_hash__gt", "seats__index"])
def test_a_list_cannot_be_made_to_filter_by_secrets(lookup):
    assert browser_as("moderator").get("/admin/players/", {lookup: "0"}).status_code == 400


def test_staff_sign_in_through_the_sites_guarded_page_and_come_back():
    staff, browser = moderator(), browser_of()

    [*_, (sign_in, _)] = browser.get("/admin/log/", follow=True).redirect_chain
    answer = browser.post(sign_in, {"username": staff.username, "password": PASSWORD})

    assert sign_in.startswith("/accounts/login/")
    assert answer.url == "/admin/log/"
