"""A few people use many features in a seeded random order. Some things must hold at every step."""

import re
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import wraps
from itertools import count, permutations
from random import Random
from types import SimpleNamespace

import pytest
from django.core.cache import caches
from django.db import transaction
from django.test import TestCase
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from accounts import blocks, successions, user_data
from accounts.models import User
from accounts.sanctions import Sanctioned, ensure_may_chat
from accounts.services import create_guest, set_blocked
from games.friends import friendships, invitations, room_invitations
from games.friends.models import FriendRequest
from games.inbox.selectors import lines_of
from games.matches import creation, leaving, snapshots, tables, turns
from games.models import Match, Member, Room, Seat
from games.models.time_controls import DAY
from games.moderation.models import Action
from games.rooms import calls, hosting, membership, set_up
from games.tournaments import entering, rounds
from khouki_site.common.refusals import Refused
from tests import rooms
from tests.friends import befriend, played
from tests.games.moderation.scenes import administrator, decide, sanctioned
from tests.games.tournaments import evenings
from tests.matches import dealt, in_english, on_turn, people, person, run_out, step, waiting
from tests.together.truths import TRUTHS

PLACES = range(4)
someone = st.sampled_from(PLACES)
two = st.sampled_from(list(permutations(PLACES, 2)))
pick = st.integers(0, 5)
clocks = st.sampled_from([30, DAY, None])
answers = st.sampled_from(["accept", "decline", ""])
_numbers = count()


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def one_of(rows, number):
    rows = list(rows.order_by("pk"))
    return rows[number % len(rows)] if rows else None


def tap(user, path):
    return in_english(user).post(path, headers={"HX-Request": "true"})


def profile(viewer, player):
    return in_english(viewer).get(f"/players/{player.username}/").text.partition("<main>")[2]


def buttons(page):
    return sorted(re.findall(r'data-action="([\w-]+)"', page))


def is_sanctioned(user):
    try:
        ensure_may_chat(user)
    except Sanctioned:
        return True
    return False


def held_seats():
    seats = Seat.objects.filter(match__state__in=Match.UNFINISHED, left_at=None).exclude(user=None)
    return set(seats.values_list("user", "match"))


def timed_matches(user):
    return Match.objects.playing().filter(seats__user=user, seats__left_at=None, clock__lt=DAY)


def addresses(matches):
    return {(match.room or match).get_absolute_url() for match in matches}


def miss_the_deadline(match):
    long_ago = timezone.now() - timedelta(days=2)  # Or a slow match would only send a reminder.
    Match.objects.playing().filter(pk=match.pk).update(turn_started_at=long_ago)
    run_out(match)


def action(**arguments):
    """A rule which may be refused. It returns the users, if any, who chose to give up seats."""

    def decorate(act):
        @rule(**arguments)
        @wraps(act)
        def checked(self, **chosen):
            for cache in caches.all():
                cache.clear()  # Rate limits have tests of their own.
            before, willing = held_seats(), ()
            with TestCase.captureOnCommitCallbacks(execute=True), suppress(Refused):
                willing = act(self, **chosen) or ()
            self.check_lost_seats(before - held_seats(), willing)
            self.check_inboxes()

        return checked

    return decorate


class Evening(RuleBasedStateMachine):
    """Four places, each held by whoever uses that phone now."""

    def __init__(self):
        super().__init__()
        snapshots.forget_all()
        self.undo = undone()
        self.undo.__enter__()
        self.ids = [user.pk for user in [*people(3), create_guest(name="Ava")]]
        self.staff, self.declined = administrator(), set()

    def teardown(self):
        self.undo.__exit__(None, None, None)

    def at(self, *places):
        return [User.objects.get(pk=self.ids[place]) for place in places]

    @initialize(pair=two, clock=clocks)
    def begin(self, pair, clock):
        everyone = self.at(*PLACES)
        played(*everyone)  # Opponents may invite and befriend each other.
        befriend(*self.at(*pair))
        dealt(*everyone[:3], clock=clock)
        rooms.gathered(*everyone[1:])
        self.tournament = evenings.opened(*everyone[2:])

    # Tables

    @action(pair=two, clock=clocks, size=st.sampled_from([2, 3]))
    def open_a_table(self, pair, clock, size):
        waiting(*self.at(*pair), clock=clock, size=size)

    @action(who=someone, number=pick)
    def sit_down(self, who, number):
        if match := one_of(Match.objects.filter(state=Match.State.WAITING), number):
            tables.join(match_id=match.pk, user=self.at(who)[0])

    @action(number=pick)
    def deal(self, number):
        if match := one_of(Match.objects.filter(state=Match.State.WAITING), number):
            tables.start(match_id=match.pk, user=match.host)

    @action(number=pick)
    def remove_the_last_to_sit(self, number):
        if match := one_of(Match.objects.filter(state=Match.State.WAITING), number):
            tables.remove(match_id=match.pk, user=match.host, seat_id=match.seats.last().pk)
            return [match.host]
        return None

    @action(number=pick)
    def move(self, number):
        if match := one_of(Match.objects.playing(), number):
            step(match)

    @action(number=pick, who=someone, returns=st.booleans())
    def stay_away(self, number, who, returns):
        """Deadlines pass until the table closes or this player is out. The others play on."""
        [user] = self.at(who)
        if match := one_of(Match.objects.unfinished().of(user), number):
            while (user.pk, match.pk) in held_seats():
                is_away = match.is_waiting or on_turn(match).user == user
                (miss_the_deadline if is_away else step)(match)
            if returns:
                leaving.come_back(match_id=match.pk, user=user)
                return [user]
        return None

    @action(who=someone, number=pick)
    def resign_or_come_back(self, who, number):
        [user] = self.at(who)
        if seat := one_of(user.seats.filter(match__state=Match.State.PLAYING), number):
            (leaving.come_back if seat.has_left else leaving.resign)(
                match_id=seat.match_id, user=user
            )
        return [user]

    # Friends

    @action(pair=two, clock=clocks, answer=answers)
    def invite(self, pair, clock, answer):
        host, player = self.at(*pair)
        with transaction.atomic():
            match = waiting(host, clock=clock, size=3)
            invitations.invite(match=match, host=host, player=player)
        if answer:
            self.tap_and_stay(player, f"/m/{match.code}/invitations/{answer}/")

    @action(pair=two, answer=answers)
    def invite_to_play(self, pair, answer):
        host, player = self.at(*pair)
        self.tap_and_stay(host, f"/friends/{player.pk}/invite/")
        self.answer_the_last_invitation(player, answer)

    @action(who=someone, answer=answers)
    def answer_an_invitation(self, who, answer):
        self.answer_the_last_invitation(self.at(who)[0], answer)

    def answer_the_last_invitation(self, user, answer):
        if answer and (line := user.inbox.filter(kind_name="invitation").order_by("pk").last()):
            if line.match:
                self.tap_and_stay(user, f"/m/{line.match.code}/invitations/{answer}/")
            else:
                self.tap_and_stay(user, f"/rooms/{answer}/{line.facts['room']}/")

    @action(pair=two, answer=st.sampled_from(["accept", "decline", "end", ""]))
    def befriend(self, pair, answer):
        user, other = self.at(*pair)
        friendships.ask(user=user, other=other, by_link=True)
        if answer == "decline":
            self.declined.add(pair)
        if answer:
            getattr(friendships, answer)(user=other, other=user)
        self.check_profiles(user, other)

    @action(pair=two, asks=st.booleans())
    def block(self, pair, asks):
        user, other = self.at(*pair)
        with undone():
            friendships.decline(user=user, other=other)
            friendships.end(user=user, other=other)
            after_a_parting = buttons(profile(other, user))
        set_blocked(user=user, other=other, blocked=True)
        assert buttons(profile(other, user)) == after_a_parting, "The block shows."
        if asks:
            with suppress(Refused):
                friendships.ask(user=other, other=user, by_link=True)
        self.check_profiles(user, other)
        return [user]

    @action(pair=two, has_a_new_name=st.booleans())
    def unblock(self, pair, has_a_new_name):
        if self.ids[pair[1]] not in blocks.blocked_by(self.at(pair[0])[0]):
            self.block(pair=pair, asks=True)
        if has_a_new_name:
            self.hand_on(pair[1], person(), same_person=False)
        user, other = self.at(*pair)
        set_blocked(user=user, other=other, blocked=False)
        assert other.pk not in blocks.blocked_by(user)
        sent = FriendRequest.objects.shown_as_sent().filter(sender=other, recipient=user)
        if sent and pair[::-1] not in self.declined:
            assert user.inbox.filter(kind_name="friend_request", sender=other).exists()
        self.check_profiles(user, other)
        return [user]

    # Rooms

    def in_a_room(self, who, number):
        """Someone, and one of their rooms. Whoever has none opens one."""
        [user] = self.at(who)
        member = one_of(Member.objects.of(user), number)
        return user, member.room if member else rooms.gathered(user)

    @action(pair=two)
    def open_a_room(self, pair):
        rooms.gathered(*self.at(*pair))

    @action(who=someone, number=pick)
    def enter_a_room(self, who, number):
        if room := one_of(Room.objects.all(), number):
            membership.enter(room_id=room.pk, user=self.at(who)[0])

    @action(who=someone, number=pick, looks=st.booleans())
    def look_in_or_away(self, who, number, looks):
        user, room = self.in_a_room(who, number)
        (rooms.come if looks else rooms.go)(room, user)

    @action(who=someone, number=pick, starts=st.booleans())
    def be_ready_or_start(self, who, number, starts):
        user, room = self.in_a_room(who, number)
        (rooms.deal if starts else rooms.ready)(room, user)

    @action(who=someone, number=pick)
    def leave_a_room(self, who, number):
        user, room = self.in_a_room(who, number)
        membership.leave(room_id=room.pk, user=user)
        return [user]

    @action(who=someone, number=pick)
    def remove_the_last_to_enter(self, who, number):
        user, room = self.in_a_room(who, number)
        hosting.remove(room_id=room.pk, user=user, member_id=room.members.inside().last().pk)

    @action(who=someone, number=pick)
    def call_the_others(self, who, number):
        user, room = self.in_a_room(who, number)
        rooms.go(room, *self.at(*set(PLACES) - {who}))
        calls.call_the_others(room_id=room.pk, user=user)

    @action(who=someone, number=pick, clock=st.sampled_from([15, None]), renews=st.booleans())
    def change_a_room(self, who, number, clock, renews):
        user, room = self.in_a_room(who, number)
        set_up.set_terms(room_id=room.pk, user=user, clock=clock)
        if renews:
            hosting.renew_link(room_id=room.pk, user=user, code_seen=room.code)

    @action(pair=two, number=pick, answer=answers)
    def invite_into_a_room(self, pair, number, answer):
        (host, room), [player] = self.in_a_room(pair[0], number), self.at(pair[1])
        room_invitations.invite(room_id=room.pk, host=host, player=befriend(host, player))
        self.answer_the_last_invitation(player, answer)

    # Accounts

    @action(who=someone)
    def sign_in_to_an_older_account(self, who):
        [guest] = self.at(who)
        if guest.is_guest:
            user_data.carry_over(guest=guest, user=(account := person()))
            self.ids[who] = account.pk
            self.check_everyones_profiles(who)
        return [guest]

    @action(who=someone, deletes=st.booleans(), registers=st.booleans())
    def start_afresh_in_the_same_browser(self, who, deletes, registers):
        [earlier] = self.at(who)
        if deletes:
            user_data.delete_account(user=earlier)
        later = person() if registers else create_guest(name=f"Ava {next(_numbers)}")
        self.hand_on(who, later, same_person=deletes)
        return [earlier]

    def hand_on(self, place, later, *, same_person):
        successions.record(earlier=self.at(place)[0], later=later, same_person=same_person)
        self.ids[place] = later.pk
        self.check_everyones_profiles(place)

    @action(who=someone, kind=st.sampled_from([Action.BAN, Action.MUTE]))
    def be_sanctioned(self, who, kind):
        sanctioned(self.at(who)[0], kind, by=self.staff)

    @action(number=pick)
    def be_cleared(self, number):
        users = [user for user in self.at(*PLACES) if is_sanctioned(user)]
        if users:
            user = users[number % len(users)]
            for kind in set(user.sanctions.in_force().values_list("kind", flat=True)):
                decide(self.staff, user.sanctions.in_force().filter(kind=kind).last(), Action.LIFT)
            assert not is_sanctioned(User.objects.get(pk=user.pk))

    # A tournament

    @action(who=someone)
    def join_the_tournament(self, who):
        entering.join(tournament_id=self.tournament.pk, user=self.at(who)[0])

    @action()
    def move_the_tournament_on(self):
        tournament = evenings.settle(self.tournament)
        (evenings.hurried if tournament.due_at else evenings.started)(tournament)

    # What must hold

    def tap_and_stay(self, user, path):
        running = addresses(timed_matches(user))
        destination = tap(user, path).get("HX-Redirect")
        assert running <= addresses(timed_matches(user))
        assert not destination or running <= {destination}, "One tap left a timed match."

    def check_lost_seats(self, lost, willing):
        for user_id, match_id in lost:
            user, match = User.objects.get(pk=user_id), Match.objects.get(pk=match_id)
            if user in willing or (
                match.is_finished and match.seats.filter(user=user, left_at=None)
            ):
                continue
            is_told = any(
                line.match == match or line.kind_name.startswith(("tournament", "room_put_out"))
                for line in lines_of(user)
            )
            assert is_told, f"{user} lost a seat, and was not told."

    def check_inboxes(self):
        for user in self.at(*PLACES):
            for line in lines_of(user):
                assert TRUTHS[line.kind_name](line), f"{line.kind_name}: {line.text}"

    def check_everyones_profiles(self, who):
        for place in PLACES:
            if place != who:
                self.check_profile(*self.at(place, who))

    def check_profiles(self, one, other):
        self.check_profile(one, other)
        self.check_profile(other, one)

    def check_profile(self, viewer, player):
        """The page shows the viewer's own block, and each button on it works."""
        if not player.is_registered:
            return
        page = profile(viewer, player)
        assert ("unblock" in buttons(page)) == (player.pk in blocks.blocked_by(viewer))
        if is_sanctioned(viewer):
            return  # The reason is at the top of every page.
        for path in re.findall(r'hx-post="(/friends/[^"]+)"', page):
            with undone():
                answer = tap(viewer, path)
            assert answer.status_code in (200, 204, 428), (path, answer.text)


@pytest.mark.django_db
def test_what_must_always_hold(monkeypatch):
    for wait in ("FIRST_CALL_AFTER", "ROLL_CALL_AFTER"):  # Only an action moves a round on.
        monkeypatch.setattr(rounds, wait, timedelta(hours=1))
    monkeypatch.setattr(creation, "new_seed", lambda: bytes(32))
    monkeypatch.setattr(creation, "secrets", SimpleNamespace(randbelow=lambda size: 0))
    for module in (turns, rounds):
        monkeypatch.setattr(module, "SystemRandom", lambda: Random(0))
    run_state_machine_as_test(
        Evening,
        settings=settings(
            derandomize=True,
            database=None,
            deadline=None,
            max_examples=30,
            stateful_step_count=40,
            phases=[Phase.generate],  # Shrinking would replay hundreds of evenings.
            suppress_health_check=list(HealthCheck),
        ),
    )
