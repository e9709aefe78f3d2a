import pytest
from django.utils import timezone

from accounts.models import Sanction
from accounts.sanctions import Sanctioned
from tests.matches import dealt, now_at, people, step

pytestmark = pytest.mark.django_db


def test_a_ban_stops_the_very_next_move():
    first, second = people(2)
    match = dealt(first, second)
    Sanction.objects.create(user=second, kind=Sanction.Kind.BAN, reason="Cheating")
    step(match)
    with pytest.raises(Sanctioned):
        step(match)
    assert now_at(match).match.move_count == 1


def test_a_lifted_ban_or_a_mute_stops_no_move():
    first, second = people(2)
    match = dealt(first, second)
    Sanction.objects.create(user=first, kind=Sanction.Kind.MUTE, reason="Shouting")
    Sanction.objects.create(
        user=first, kind=Sanction.Kind.BAN, reason="A mistake", lifted_at=timezone.now()
    )
    step(match)
    assert now_at(match).match.move_count == 1
