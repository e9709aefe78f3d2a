from contextlib import suppress
from dataclasses import replace

import pytest

from games.lobby.rematch import rematch
from games.matches import endings, seating
from games.matches.creation import creating
from games.matches.events import match_ended
from games.models import Match, Origin, Seat
from games.models.policy import POLICIES
from khouki_site.common.refusals import NotAllowed
from tests.matches import as_user, dealt, people, person, play_out

pytestmark = pytest.mark.django_db


def test_every_origin_has_a_policy():
    assert set(POLICIES) == set(Origin)


def test_a_match_whose_seating_fails_is_not_left_behind():
    with suppress(NotAllowed), creating(origin=Origin.TABLE, size=2) as change:
        seating.seat_person(change, person())
        raise NotAllowed
    assert (Match.objects.count(), Seat.objects.count()) == (0, 0)


def test_a_policy_without_rematches_neither_offers_nor_opens_one(monkeypatch):
    users = people(2)
    match, client = play_out(dealt(*users)), as_user(users[0])
    assert 'data-action="rematch"' in client.get(match.get_absolute_url()).text
    monkeypatch.setitem(POLICIES, Origin.TABLE, replace(POLICIES[Origin.TABLE], rematch=False))
    assert 'data-action="rematch"' not in client.get(match.get_absolute_url()).text
    with pytest.raises(NotAllowed):
        rematch(match_id=match.pk, user=users[0])


def test_listeners_hear_of_each_ending_once_with_its_places():
    heard = []

    def listener(*, match, seats, **signal):
        heard.append((match.end_reason, sorted(seat.place or 0 for seat in seats)))

    match_ended.connect(listener)
    try:
        play_out(dealt(*people(2)))
        endings.end_by_moderator(match_id=dealt(*people(2)).pk)
    finally:
        match_ended.disconnect(listener)
    assert heard == [("won", [1, 2]), ("moderator", [0, 0])]
