import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Sanction
from accounts.sanctions import Sanctioned
from accounts.services import set_blocked
from games.bots import Level
from games.friends import invitations, kept_seats, selectors
from games.friends.kept_seats import SeatsKept
from games.friends.models import Invitation
from games.lobby.listing import render_lobby
from games.matches import leaving, presence, tables
from games.matches.presence import Attendance
from games.models.time_controls import DAY
from games.rules import CLASSIC, PRETTY
from khouki_site.common.refusals import NotAllowed, Refused, TooFast
from tests.friends import befriend, played, told
from tests.friends import invited_to_a_table as invite
from tests.games.lobby.scenes import attend
from tests.matches import as_user, now_at, people, person, race, run_out, waiting

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def sara():
    return person("Sara")


@pytest.fixture
def nima(sara):
    return befriend(sara, person("Nima"))


def page(user, path):
    browser = as_user(user)
    browser.cookies["django_language"] = "en"
    return browser.get(path).text


def answers(host, match):
    return page(host, match.get_absolute_url()).split('id="panel"')[1].split("</main>")[0]


def later(time_machine, **time):
    time_machine.move_to(timezone.now() + timedelta(**time))


def test_accepting_takes_the_seat_and_deals_nothing(sara, nima):
    match = invite(sara, nima)
    assert (told(nima), "no answer yet" in answers(sara, match)) == (["invitation"], True)

    for _ in range(2):
        answer = as_user(nima).post(f"/m/{match.code}/invitations/accept/")
        assert answer.url == match.get_absolute_url()
    assert (now_at(match).match.is_waiting, match.seats.count(), told(nima)) == (True, 2, [])


def test_a_line_that_showed_another_game_seats_nobody(sara, nima):
    match = invite(sara, nima, waiting(sara, clock=DAY))
    shown = re.search(r'name="terms" value="(.+?)"', page(nima, "/inbox/"))[1]
    tables.set_ruleset(match_id=match.pk, user=sara, ruleset=PRETTY)
    answer = as_user(nima).post(f"/m/{match.code}/invitations/accept/", {"terms": shown})
    assert (answer.status_code, match.seats.count(), told(nima)) == (409, 1, ["invitation"])


def test_the_seat_is_kept_from_strangers_and_bots_until_the_host_frees_it(sara, nima):
    match, stranger = invite(sara, nima), person()
    with pytest.raises(SeatsKept):
        tables.join(match_id=match.pk, user=stranger)
    with pytest.raises(SeatsKept):
        tables.add_bot(match_id=match.pk, user=sara, level=Level.EASY)
    assert as_user(stranger).post(f"/m/{match.code}/invitations/accept/").status_code == 409
    assert "Nima" not in page(stranger, match.get_absolute_url())
    free = f"/m/{match.code}/invitations/{nima.pk}/free/"
    assert as_user(stranger).post(free).status_code == 403

    as_user(sara).post(free)
    assert told(nima) == []
    assert as_user(nima).post(f"/m/{match.code}/invitations/accept/").status_code == 409
    tables.join(match_id=match.pk, user=stranger)
    assert now_at(match).match.is_waiting


def test_a_kept_seat_is_not_shown_as_empty_in_the_waiting_room_or_the_lobby(sara, nima):
    match = tables.open_table(host=sara, size=3, public=True, clock=None, ruleset=CLASSIC)
    attend(match, sara)

    invite(sara, nima, match)
    room = page(sara, match.get_absolute_url())
    assert "1 seat is kept for an invited player" in room
    assert "1 empty seat" in room
    assert "2 of 3" in render_lobby().seen_by(None, "en")[-1]

    invite(sara, befriend(sara), match)
    room = page(sara, match.get_absolute_url())
    assert "Waiting for players" in room
    assert "empty seat" not in room
    assert "Add a bot" not in room
    assert match.code not in render_lobby().seen_by(None, "en")[-1]


@pytest.mark.parametrize("ending", ["declined", "blocked", "expired"])
def test_a_seat_is_shown_as_empty_again_when_its_invitation_ends(sara, nima, ending, time_machine):
    match = invite(sara, nima)
    kept_seats.release_expired()
    assert "empty seat" not in page(sara, match.get_absolute_url())

    if ending == "declined":
        invitations.decline(match_id=match.pk, user=nima)
    elif ending == "blocked":
        set_blocked(user=sara, other=nima, blocked=True)
    else:
        later(time_machine, minutes=16)
        kept_seats.release_expired()
    assert "1 empty seat" in page(sara, match.get_absolute_url())


def test_sitting_down_by_the_link_is_accepting(sara, nima):
    match = invite(sara, nima)
    tables.join(match_id=match.pk, user=nima)
    assert (match.invitations.get().answer, told(nima)) == ("accepted", [])


def test_a_waiting_room_invites_several_and_its_host_sees_each_answer(sara, time_machine):
    match = waiting(sara, size=4)
    yes, no, silent, extra = (befriend(sara) for _ in range(4))
    assert extra.username in answers(sara, match)
    for player in (yes, no, silent):
        invite(sara, player, match)
    with pytest.raises(Refused):
        invite(sara, extra, match)

    invitations.accept(match_id=match.pk, user=yes)
    invitations.decline(match_id=match.pk, user=no)
    shown = answers(sara, match)
    assert shown.index(">accepted<") < shown.index(">declined<") < shown.index(">no answer yet<")
    assert (now_at(match).match.is_waiting, told(no)) == (True, [])
    with pytest.raises(NotAllowed):
        invite(yes, befriend(yes), match)

    later(time_machine, minutes=16)
    assert (">no answer<" in answers(sara, match), told(silent)) == (True, [])
    for player in (extra, no):
        invite(sara, player, match)
    with pytest.raises(SeatsKept):
        invitations.accept(match_id=match.pk, user=silent)
    tables.start(match_id=match.pk, user=sara)
    assert (told(extra), told(no)) == ([], [])


@pytest.mark.parametrize("ending", ["left", "closed", "handed on"])
def test_an_invitation_goes_with_its_table_or_its_host(sara, nima, ending):
    match = waiting(sara, *people(ending == "handed on"), size=3)
    invite(sara, nima, match)
    if ending == "closed":
        run_out(match)
    else:
        tables.leave(match_id=match.pk, user=sara)
    assert (told(nima), Invitation.objects.count()) == ([], 0)


def test_an_invitation_to_a_slow_table_waits_a_week(sara, nima, time_machine):
    match = invite(sara, nima, waiting(sara, clock=DAY))
    later(time_machine, days=6, hours=23)
    assert "slow match: 1 day a move" in page(nima, "/inbox/")
    assert "data-call" not in page(nima, "/rules/")
    with pytest.raises(SeatsKept):
        tables.join(match_id=match.pk, user=person())
    later(time_machine, hours=2)
    assert told(nima) == []


def test_an_accepted_slow_invitation_leaves_each_one_line_at_most(sara, nima, time_machine):
    match = invite(sara, nima, waiting(sara, clock=DAY))
    tables.mark_youngest(
        match_id=match.pk, user=sara, seat_id=now_at(match).seats[0].pk, marked=True
    )
    later(time_machine, days=5)
    invitations.accept(match_id=match.pk, user=nima)
    assert (told(sara), told(nima)) == (["ready_to_deal"], [])
    tables.start(match_id=match.pk, user=nima)
    assert (told(sara), told(nima)) == (["your_turn"], [])


def test_a_host_who_has_gone_elsewhere_is_called_back_until_the_match_ends(sara, nima):
    match = invite(sara, nima)
    invitations.accept(match_id=match.pk, user=nima)
    call = 'data-kind="invitation_accepted"'
    assert call in page(sara, "/rules/")
    assert call not in page(sara, match.get_absolute_url())
    tables.start(match_id=match.pk, user=sara)
    leaving.resign(match_id=match.pk, user=nima)
    assert told(sara) == []


def test_a_host_at_the_table_needs_no_line(sara, nima):
    match = invite(sara, nima)
    presence.sign_on(worker="one")
    presence.report(worker="one", places={match.pk: Attendance(frozenset([sara.pk]))})
    invitations.decline(match_id=match.pk, user=nima)
    assert told(sara) == []


def test_friends_and_opponents_of_the_last_week_can_be_invited(sara, nima, time_machine):
    played(sara, old := person())
    later(time_machine, days=2)
    played(sara, recent := person())
    later(time_machine, days=6)
    waiting(sara, seated := person())
    assert selectors.recent_opponents(sara, 5) == [recent]
    assert f"/friends/{recent.pk}/invite/" in page(sara, "/")
    match = waiting(sara, size=4)
    for player in (nima, recent):
        invite(sara, player, match)
    for player in (old, seated, person()):
        with pytest.raises(NotAllowed):
            invite(sara, player, match)


def test_inviting_someone_who_has_invited_me_leaves_both_tables_as_they_are(sara, nima):
    saras, nimas = waiting(sara, ruleset=PRETTY), waiting(nima, clock=3 * DAY)
    race(lambda: invite(sara, nima, saras), lambda: invite(nima, sara, nimas))
    assert [match.seats.get().user for match in (saras, nimas)] == [sara, nima]
    assert told(sara) == told(nima) == ["invitation"]


def test_one_player_cannot_be_invited_again_and_again(sara, nima):
    match = waiting(sara)
    for _ in range(invitations.INVITATIONS_TO_ONE.count):
        invite(sara, nima, match)
        invitations.decline(match_id=match.pk, user=nima)
    with pytest.raises(TooFast):
        invite(sara, nima, match)


def test_a_blocked_host_sees_only_that_there_is_no_answer(sara, nima):
    played(sara, nima)
    before = invite(sara, nima)
    set_blocked(user=nima, other=sara, blocked=True)
    assert told(nima) == []
    after = invite(sara, nima, waiting(sara))
    assert told(nima) == []
    assert f"/friends/{nima.pk}/invite/" in page(sara, "/")
    assert f"/friends/{sara.pk}/invite/" not in page(nima, "/")
    for match in (before, after):
        assert "no answer yet" in answers(sara, match)
        with pytest.raises(NotAllowed):
            invitations.accept(match_id=match.pk, user=nima)
    with pytest.raises(NotAllowed):
        invite(nima, sara)


def test_a_host_who_blocks_takes_the_invitation_back(sara, nima):
    match = invite(sara, nima)
    set_blocked(user=sara, other=nima, blocked=True)
    assert told(nima) == []
    tables.join(match_id=match.pk, user=person())


def test_a_host_who_blocks_is_no_longer_called_to_the_dealt_table(sara, nima):
    invitations.accept(match_id=(match := invite(sara, nima)).pk, user=nima)
    tables.start(match_id=match.pk, user=sara)
    assert told(sara) == ["invitation_accepted"]
    set_blocked(user=sara, other=nima, blocked=True)
    assert told(sara) == []


def test_nobody_is_called_to_a_table_with_someone_they_blocked(sara, nima):
    set_blocked(user=nima, other=(rude := person()), blocked=True)
    invite(sara, nima, waiting(sara, rude, size=3))
    assert told(nima) == []


def test_a_banned_player_neither_invites_nor_is_called(sara, nima):
    nima.sanctions.create(kind=Sanction.Kind.BAN, reason="Not kind")
    match = invite(sara, nima)
    assert told(nima) == []
    for act in (
        lambda: invite(nima, sara),
        lambda: invitations.accept(match_id=match.pk, user=nima),
    ):
        with pytest.raises(Sanctioned):
            act()


def test_a_muted_player_invites_only_friends(sara, nima):
    played(sara, opponent := person())
    sara.sanctions.create(kind=Sanction.Kind.MUTE, reason="Not kind")
    invite(sara, nima)
    with pytest.raises(Sanctioned):
        invite(sara, opponent)


def test_only_a_page_whose_reader_can_be_invited_listens(sara, nima):
    played(opponent := person(), sara)
    for user, listens in ((nima, True), (opponent, True), (person(), False), (None, False)):
        assert ("/ws/inbox/" in page(user, "/rules/")) == listens
    for path in ("/", waiting(sara).get_absolute_url()):
        assert "/ws/inbox/" not in page(sara, path)


def test_the_host_follows_a_call_or_puts_it_away(sara):
    for fields in ({"open": "yes"}, {}):
        match = invite(sara, friend := befriend(sara))
        invitations.accept(match_id=match.pk, user=friend)
        path = f"/inbox/{sara.inbox.get().pk}/dismiss/"
        answer = as_user(sara).post(path, fields, headers={"HX-Request": "true"})
        assert answer.get("HX-Redirect") == (match.get_absolute_url() if fields else None)
        assert told(sara) == []
