from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from games.models import Match, Seat
from khouki_site.common import sql
from khouki_site.common.models import SiteControls
from tests.matches import dealt, people

pytestmark = pytest.mark.django_db


def fields_of(row):
    values = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
    return {name: (type(value), value) for name, value in values.items()}


@pytest.mark.parametrize("model", [Match, Seat, User, SiteControls])
def test_a_row_is_loaded_as_the_orm_loads_it(model):
    dealt(*people(2), bots=1, clock=30)
    Match.objects.update(short_outages_seen=timedelta(seconds=1.5))
    SiteControls.objects.create(pk=1, notice="۱۰۰٪", calm_until=timezone.now())
    loaded = sql.instances(model, "id > %s ORDER BY id", 0)
    assert loaded
    assert [*map(fields_of, loaded)] == [*map(fields_of, model.objects.order_by("pk"))]


def test_a_loaded_row_is_saved_in_place():
    [user] = sql.instances(User, "id = %s", people(1)[0].pk)
    user.avatar = "cow"
    user.save()
    assert User.objects.get().avatar == "cow"
