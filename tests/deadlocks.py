"""A pytest plugin: a deadlock in PostgreSQL's log fails the test, even one that nobody noticed."""

import pytest

from tests import cluster


@pytest.fixture(autouse=True)
def no_deadlock():
    yield
    if cluster.postgresql:
        deadlocks = cluster.postgresql.new_deadlocks()
        assert not deadlocks, "\n".join(deadlocks)
