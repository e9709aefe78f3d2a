"""The queries of a page. Tests compare their number between sizes, and pin no exact number."""

from django.db import connection
from django.test.utils import CaptureQueriesContext


def queries_for(client, path, query=None):
    with CaptureQueriesContext(connection) as made:
        assert client.get(path, query).status_code == 200
    return [one["sql"] for one in made]


def steps_for(action):
    """The steps that SQLite's engine takes for it, which grow with the rows that it walks."""
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    try:
        action()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(steps)
