from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import blocks
from accounts.models import Succession
from tests.matches import people

pytestmark = pytest.mark.django_db

DAY = timedelta(days=1)


def succeed(earlier, later, *, same_person):
    Succession.objects.create(
        earlier=earlier, later=later, same_person=same_person, expires_at=timezone.now() + DAY
    )


def test_a_block_keeps_two_apart_whichever_of_them_made_it():
    sara, nima, kian = people(3)
    sara.blocks.create(blocked=nima)
    assert not blocks.may_meet(sara, [kian.pk, nima.pk])
    assert not blocks.may_meet(nima, [sara.pk])
    assert blocks.may_meet(kian, [sara.pk, nima.pk, None])
    assert (blocks.blocked_by(sara), blocks.blocked_by(nima)) == ({nima.pk}, set())


def test_a_block_extends_to_a_successor_until_the_succession_expires(time_machine):
    sara, nima, again, kian = people(4)
    succeed(nima, again, same_person=True)
    succeed(kian, again, same_person=True)
    sara.blocks.create(blocked=nima)
    assert blocks.avoided_by(sara) == {nima.pk, again.pk}
    assert blocks.avoided_by(again) == {sara.pk}
    time_machine.move_to(timezone.now() + 2 * DAY)
    assert blocks.avoided_by(sara) == {nima.pk}


def test_someone_who_may_only_share_the_phone_inherits_no_later_block():
    before, after, brother, sister = people(4)
    before.blocks.create(blocked=brother)
    succeed(brother, sister, same_person=False)
    after.blocks.create(blocked=brother)
    assert blocks.avoided_by(sister) == {before.pk}
    assert blocks.avoided_by(after) == {brother.pk}
