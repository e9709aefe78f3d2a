import logging
from functools import partial

import pytest
from django.db import OperationalError, transaction

from accounts.models import User
from accounts.services import lock_users
from khouki_site.common.isolation import isolated
from khouki_site.operations.logs import Outages
from tests import cluster
from tests.interleaving import interleave
from tests.matches import people


def test_no_column_of_a_user_but_the_id_is_plainly_unique():
    """`User.Meta` says why."""
    assert [field.name for field in User._meta.fields if field.unique] == ["id"]
    assert not User._meta.total_unique_constraints
    assert not User._meta.unique_together


@pytest.mark.cluster
@pytest.mark.django_db(transaction=True)
def test_a_deadlock_is_found_in_the_log_and_is_not_taken_for_an_outage(caplog):
    @transaction.atomic
    def rename(one, other):
        User.objects.filter(pk=one.pk).update(avatar="owl")
        lock_users(other)

    users = people(2)
    with pytest.raises(OperationalError) as deadlock:
        interleave(partial(rename, *users), partial(rename, *users[::-1]), after_locks=1)

    [report] = cluster.postgresql.new_deadlocks()
    assert "accounts_user" in report
    with isolated("A job failed"):
        raise deadlock.value
    [record] = [record for record in caplog.records if record.levelno == logging.ERROR]
    assert Outages().filter(record)
    assert (record.getMessage(), record.exc_info[1]) == ("A job failed", deadlock.value)
