import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest
from django.contrib.auth import authenticate

from games.demo import rooms, scene
from games.matches import endings
from games.models import Match, Room, StoredReview
from games.moderation.models import Case
from games.moderation.panel.pair_history import history_of
from games.moderation.services import traded_results
from games.puzzles.selectors import streaks_of
from tests.finished import reviewed
from tests.friends import told
from tests.matches import as_user, now_at, step
from tests.servers import ROOT, answers, eventually, free_port


def start(data, log, port):
    environment = {
        **os.environ,
        "DJANGO_SETTINGS_MODULE": "khouki_site.settings",
        "KHOUKI_DATA_DIR": str(data),
        "KHOUKI_BOT_PAUSE": "0",
    }
    with log.open("w") as output:
        command = [sys.executable, "manage.py", "demo", "--port", str(port)]
        return subprocess.Popen(command, cwd=ROOT, env=environment, stdout=output, stderr=output)


@contextmanager
def running(data, log):
    process = start(data, log, port := free_port())
    try:
        eventually(lambda: process.poll() is not None or answers(f"http://127.0.0.1:{port}/"), 120)
        assert process.poll() is None, log.read_text()
        yield re.findall(
            r"^  (?:player|moderator|administrator) +\w+ +(\w+)$", log.read_text(), re.M
        )
    finally:
        process.kill()
        process.wait()


@pytest.mark.django_db
def test_the_scene_has_three_sign_ins_replays_and_open_cases():
    sign_ins = scene.set_the_scene()

    users = [authenticate(username=name, password=secret) for name, secret in sign_ins.values()]
    assert [user.is_staff + user.is_superuser for user in users] == [0, 1, 2]
    assert Match.objects.finished().of(users[0]).exists()
    assert Match.objects.playing().of(users[0]).filter(origin="practice").exists()
    kinds = Case.objects.open().values_list("kind", flat=True)
    assert sorted(kinds) == [
        *("appeal", "message", "message", "name", "room", "throwing", "throwing", "tournament")
    ]
    assert {"grave_case", "sanction"} <= set(told(users[1]))
    assert "passed_up" in told(users[2])
    traded = traded_results.for_desk(users[1])[0].pair
    assert None not in [side.skill for side in history_of(traded).sides]
    assert users[0].friendships.exists()
    graphs = as_user(users[2]).get("/admin/figures/").context["graphs"]
    assert all(any(graph.series[-1].values) or any(graph.series[0].values) for graph in graphs)
    assert Match.objects.playing().of(users[0]).filter(ruleset="pretty").exists()
    assert streaks_of(users[0]).current == 6
    assert Match.objects.of(users[0]).filter(pk__in=StoredReview.objects.values("pk")).count() > 1
    for queued in StoredReview.objects.filter(match__seats__user=users[0]):
        reviewed(queued.match)
    assert 'id="habits"' in as_user(users[0]).get("/progress/", follow=True).text
    family = Room.objects.get(name=rooms.FAMILY_ROOM)
    assert 'id="podium"' in as_user(users[0]).get(family.get_absolute_url()).text
    assert family.matches.dates("ended_at", "week").count() >= rooms.EVENINGS
    assert users[0].memberships.filter(room__match__state=Match.State.PLAYING).exists()
    assert {"friend_request", "invitation"} <= set(told(users[0]))
    assert as_user(users[0]).get("/replays/").text.count("data-pick=") == 3


@pytest.mark.django_db
def test_one_match_of_bots_is_on_at_a_time():
    scene.keep_bots_playing()
    scene.keep_bots_playing()
    first = Match.objects.get()
    step(first)
    assert now_at(first).match.move_count == 1

    endings.end_by_moderator(match_id=first.pk)
    scene.keep_bots_playing()

    assert (first.ruleset, Match.objects.playing().get().ruleset) == ("classic", "pretty")


@pytest.mark.server
def test_the_demo_keeps_to_its_own_folder_and_starts_afresh_each_time(tmp_path):
    real, log = tmp_path / "khouki.sqlite3", tmp_path / "log"
    real.write_text("Somebody's data")

    with running(tmp_path, log) as first:
        with closing(sqlite3.connect(tmp_path / "demo/khouki.sqlite3", timeout=10)) as database:
            of_bots = "SELECT count(*) FROM games_match WHERE host_id IS NULL AND origin = 'bot'"
            dealt = database.execute(of_bots).fetchone()
            eventually(lambda: database.execute(of_bots).fetchone() > dealt, 120)
        assert re.search(r"family room .* /r/\w{12}/", log.read_text())
        assert start(tmp_path, tmp_path / "second", free_port()).wait() == 1
        assert "running already" in (tmp_path / "second").read_text()
    with running(tmp_path, log) as second:
        assert len({*first, *second}) == 6

    assert real.read_text() == "Somebody's data"


def test_the_demo_leaves_alone_a_database_that_it_did_not_make(tmp_path):
    (data := tmp_path / "demo").mkdir()
    (data / "khouki.sqlite3").write_text("Somebody's data")

    assert start(data, tmp_path / "log", free_port()).wait() == 1

    assert "left alone" in (tmp_path / "log").read_text()
    assert (data / "khouki.sqlite3").read_text() == "Somebody's data"
