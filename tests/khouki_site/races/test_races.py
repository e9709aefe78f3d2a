"""Each action on a user, against each writer of matches, in every order that could go wrong."""

import ast
import re
import sys
from copy import copy
from functools import partial

import pytest
from django.db.models import Q

from accounts.models import Sanction, User
from games.models import Match, Member, Room, Seat
from games.models.faces import told_apart
from tests.interleaving import in_every_order
from tests.khouki_site.races import room_actions  # noqa: F401 (It adds to ACTIONS.)
from tests.khouki_site.races.actions import ACTIONS
from tests.khouki_site.races.rivals import RIVALS
from tests.matches import now_at, person
from tests.servers import ROOT

TOUCHES_A_USER = re.compile(
    r"\b(lock_\w*users?|refresh_pages|recheck_sessions)\b"
    r"|\b(user|guest|player|staff)\.(save|delete)\("
    r"|User\.objects.*\.(update|delete)\("
)


@pytest.mark.cluster
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("action", ACTIONS)
def test_an_action_on_a_user_races_every_writer_of_matches(action):
    make_user, rivals = ACTIONS[action]

    def make_pair(rival):
        user = make_user()
        return rival(copy(user)), action(user)  # Two requests share no instance.

    for rival in rivals:
        try:
            in_every_order(partial(make_pair, rival))
            assert not seats_of_the_gone()
            assert not left_in_rooms_by_the_deleted()
            assert not outdated_seats()
        except Exception as error:
            error.add_note(f"It raced {rival.__name__}.")
            raise


def seats_of_the_gone():
    """Seats at which others would wait for a deleted or a banned player."""
    banned = Sanction.objects.bans_in_force().values("user")
    gone = Q(user__kind=User.Kind.DELETED) | Q(user__in=banned)
    return list(Seat.objects.filter(gone, left_at=None, match__ended_at=None))


def left_in_rooms_by_the_deleted():
    deleted = User.objects.filter(kind=User.Kind.DELETED)
    return [
        *Member.objects.inside().filter(user__in=deleted),
        *Member.objects.filter(companion_of__user__in=deleted).exclude(given_name=""),
        *Room.objects.filter(Q(owner__in=deleted) | Q(named_by__in=deleted)),
    ]


def outdated_seats():
    """Seats that the cached snapshots show with an old name or face."""
    return [
        seat
        for match in Match.objects.unfinished().with_seats()
        for seat, shown in zip(told_apart(match.seats.all()), now_at(match).seats, strict=True)
        if (seat.name, seat.face) != (shown.name, shown.face)
    ]


@pytest.mark.django_db(transaction=True)
def test_all_code_that_changes_or_locks_a_user_is_raced():
    called = set()
    for action, (make_user, _rivals) in ACTIONS.items():
        called |= functions_run_by(action(make_user()))
    for rival in RIVALS:
        called |= functions_run_by(rival(person()))

    creates_users = {"accounts/services.py:create_guest", "accounts/models/user.py:create_user"}
    missing = set(functions_that_touch_a_user()) - called - creates_users
    assert not missing, "Add an action that runs each of these to actions.py."


def functions_that_touch_a_user():
    for path in [*ROOT.glob("accounts/**/*.py"), *ROOT.glob("games/**/*.py")]:
        name, lines = path.relative_to(ROOT), path.read_text().splitlines()
        if {"demo", "migrations"}.isdisjoint(name.parts):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.FunctionDef):
                    text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                    if TOUCHES_A_USER.search(text):
                        yield f"{name}:{node.name}"


def functions_run_by(call):
    codes = set()
    sys.setprofile(lambda frame, event, argument: codes.add(frame.f_code))
    try:
        call()
    finally:
        sys.setprofile(None)
    return {f"{code.co_filename.removeprefix(f'{ROOT}/')}:{code.co_name}" for code in codes}
