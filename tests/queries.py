"""The queries of a page. Tests compare their number between sizes, and pin no exact number."""

from django.db import connection
from django.test.utils import CaptureQueriesContext


def queries_for(client, path, query=None):
    with CaptureQueriesContext(connection) as made:
        assert client.get(path, query).status_code == 200
    return [one["sql"] for one in made]
