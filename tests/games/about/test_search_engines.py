from urllib.robotparser import RobotFileParser

import pytest

from games.matches import leaving
from games.models import Room
from tests.matches import dealt, person
from tests.rooms import gathered
from tests.routes import every_path

pytestmark = pytest.mark.django_db


@pytest.fixture
def private():
    match = dealt(sara := person("sara"), person())
    leaving.resign(match_id=match.pk, user=sara)
    Room.objects.filter(pk=gathered(sara).pk).update(code=match.code)
    return match


def test_only_the_sites_own_pages_may_be_listed(client, private):
    answers = {path: client.get(path) for path in every_path(code=private.code, name="sara")}
    served = {path for path, answer in answers.items() if answer.status_code == 200}
    listed = {path for path in served if "noindex" not in answers[path].get("X-Robots-Tag", "")}

    assert {f"/m/{private.code}/record.json", "/players/sara/", "/leaderboard/"} < served
    assert f"/r/{private.code}/" in served
    assert {path for path in listed if not path.startswith("/puzzle/")} == {
        *("/", "/rules/", "/tips/", "/path/", "/tournaments/"),
        *("/about/", "/conduct/", "/privacy/", "/robots.txt"),
    }


def test_a_crawler_keeps_out_of_the_panel_but_may_read_a_pages_noindex(client, private):
    answer, rules = client.get("/robots.txt"), RobotFileParser()
    rules.parse(answer.text.splitlines())

    assert answer["Content-Type"] == "text/plain"
    assert not rules.can_fetch("*", "/admin/players/")
    for path in (
        "/",
        "/about/",
        "/players/sara/",
        private.get_absolute_url(),
        f"/r/{private.code}/",
    ):
        assert rules.can_fetch("*", path)
