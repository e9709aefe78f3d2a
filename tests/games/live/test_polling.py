import pytest

from accounts import services as accounts
from games.chat import services as chat
from khouki_site.common.releases import release
from tests.matches import as_user, dealt, people, person, step, waiting
from tests.probes import TOKEN, ask, metrics
from tests.servers import eventually, session_of


@pytest.fixture
def server(serve):
    return serve(KHOUKI_METRICS_TOKEN=TOKEN)


class PollingPage:
    def __init__(self, server, path, user=None):
        self.server, self.path, self.session = server, path, session_of(user) if user else ""
        self.digest = self.html = ""

    def poll(self):
        answer = ask(self.server, f"{self.path}?have={self.digest}", session=self.session)
        self.digest, self.html = answer.headers["X-Digest"], answer.text or self.html
        return answer

    def until(self, text):
        eventually(lambda: self.poll() and text in self.html)

    def until_answered_without_a_view(self):
        def views_run():
            return metrics(self.server).get("khouki_request_seconds_count 204", 0)

        def is_spared():
            before = views_run()
            return self.poll().status == 204 and views_run() == before

        eventually(is_spared)


def test_an_unchanged_poll_reaches_no_view_and_misses_no_change(server):
    sara, nima = people(2)
    match = dealt(sara, nima)
    page = PollingPage(server, f"/m/{match.code}/poll/", sara)
    page.until('data-away="1"')
    for change, shown in [
        (lambda: step(match), 'data-move="1"'),
        (lambda: chat.say_phrase(place=match, user=nima, phrase="hello"), 'stamp-chat="1"'),
        (lambda: accounts.refresh_pages(sara), f'stamp-account="{sara.pk}@{release()}.1"'),
        (lambda: accounts.sign_out_everywhere(user=sara), 'stamp-account="@'),
    ]:
        page.until_answered_without_a_view()
        assert shown not in page.html
        change()
        page.until(shown)
    assert "data-card" not in page.html


def test_a_page_that_polls_is_present_until_it_stops(server):
    sara, nima = people(2)
    match = dealt(sara, nima)
    socket = server.socket(match, nima)
    socket.until('data-away="0"')
    PollingPage(server, f"/m/{match.code}/poll/", sara).poll()
    socket.until('data-away=""')
    socket.until('data-away="0"')


def test_an_unchanged_lobby_poll_reaches_no_view_and_misses_no_table(server):
    page, host = PollingPage(server, "/lobby/"), person()
    page.until_answered_without_a_view()
    match = waiting(host, public=True)
    at_table = server.socket(match, host)
    page.until(match.code)
    at_table.close()


@pytest.mark.django_db
def test_a_poll_that_does_reach_its_view_renders_nothing_if_unchanged(monkeypatch):
    users = people(2)
    client, path = as_user(users[0]), f"/m/{dealt(*users).code}/poll/"
    digest = client.get(path)["X-Digest"]
    monkeypatch.setattr("games.table.updates.fragments", lambda *_: pytest.fail("Rendered."))
    assert client.get(path, {"have": digest}).status_code == 204
