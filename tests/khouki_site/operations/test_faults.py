"""Fifty matches at once on real processes, while everything that can die does."""

import json
from collections import Counter
from io import StringIO
from random import Random

import pytest
from django.core.management import call_command

from games import ratings
from games.matches.reveal import reveal
from games.models import Match, Rating, RatingEntry, WeeklyScore, Worker
from khouki_site.operations.starting import release_database
from tests.crowd import Crowd, logged
from tests.matches import dealt, people, quick
from tests.probes import health
from tests.servers import eventually

pytestmark = pytest.mark.timeout(600)
MANY_SOCKETS_FROM_ONE_ADDRESS = {"KHOUKI_LIMIT_FACTOR": "100"}


@pytest.fixture
def matches(transactional_db):
    regulars, chance = people(12), Random(1)
    # The same few people in many rated matches, so that endings contend for their ratings.
    rated = [dealt(*chance.sample(regulars, 2), seed=seed) for seed in range(32)]
    Match.objects.update(rated=True)
    with_bots = [dealt(*chance.sample(regulars, 1 + n % 2), bots=1, seed=n) for n in range(13)]
    with_clocks = [quick(*people(2)) for _ in range(5)]
    return rated + with_bots + with_clocks


def in_full_swing(crowd):
    """Let play go a little further, and return while those moves are in flight."""

    def moves():
        return sum(player.moves for player in crowd.players)

    crowd.reach(crowd.up_to)
    before = moves()
    crowd.up_to += 2
    crowd.until(lambda: moves() > before + 10)
    assert sum(not player.done for player in crowd.players) > len(crowd.players) / 2


def standings():
    return (
        set(Rating.objects.values_list("user", "mu", "sigma", "points", "matches", "wins")),
        set(WeeklyScore.objects.values_list("user", "week", "gain", "matches", "wins")),
    )


def assert_nothing_was_lost(crowd, tmp_path):
    matches = list(Match.objects.all())
    assert Counter(match.end_reason for match in matches) == {Match.EndReason.WON: 50}

    logs = {match.code: list(logged(match)) for match in matches}
    for match in matches:
        assert [number for number, _ in logs[match.code]] == [*range(1, match.move_count + 1)]
    for player in crowd.players:
        assert logs[player.code][-1] in player.shown
        assert player.shown <= set(logs[player.code])

    records, verdicts = tmp_path / "records.jsonl", StringIO()
    records.write_text("".join(json.dumps(reveal(match).to_json()) + "\n" for match in matches))
    call_command("check_record", records, lines=True, stdout=verdicts)
    winners = [json.loads(line)["winner"] for line in verdicts.getvalue().splitlines()]
    assert winners == [match.seats.get(place=1).index for match in matches]

    assert RatingEntry.objects.count() == sum(match.rated for match in matches) == 37
    as_played = standings()
    ratings.rebuild()
    assert standings() == as_played


@pytest.mark.sqlite
def test_no_move_is_lost_when_the_one_process_is_killed_again_and_again(serve, matches, tmp_path):
    server = serve(**MANY_SOCKETS_FROM_ONE_ADDRESS)
    with Crowd.at(server.url, matches, up_to=0) as crowd:
        for turn in range(3):
            in_full_swing(crowd)
            server.kill()
            server.start()
            in_full_swing(crowd)
            crowd.drop(crowd.players[turn::3])
        crowd.finish()
    assert_nothing_was_lost(crowd, tmp_path)


@pytest.mark.cluster
def test_no_move_is_lost_when_workers_redis_and_postgresql_die(
    serve, matches, postgresql, redis, tmp_path
):
    server = serve("--workers", "2", **MANY_SOCKETS_FROM_ONE_ADDRESS)
    eventually(lambda: Worker.objects.count() == 2, 60)
    with Crowd.at(server.url, matches, up_to=0) as crowd:
        in_full_swing(crowd)
        server.workers()[0].kill()

        in_full_swing(crowd)
        redis.crash()
        in_full_swing(crowd)  # Play goes on without it.
        crowd.drop(crowd.players[::2])
        redis.start()

        in_full_swing(crowd)
        postgresql.crash()
        crowd.until(lambda: health(server)[1]["database"] == "down")
        postgresql.start()
        release_database()

        in_full_swing(crowd)
        for worker in server.workers():
            worker.kill()

        in_full_swing(crowd)
        for daemon in (postgresql, redis):
            daemon.crash()
            daemon.start()
        release_database()
        crowd.finish()
    assert_nothing_was_lost(crowd, tmp_path)
    eventually(lambda: health(server)[0] == 200)
    assert postgresql.password not in server.log
