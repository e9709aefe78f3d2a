import re
from datetime import timedelta

import pytest

from games.bots import Level
from games.lobby import rematch
from games.matches import pace, tables
from games.rules import CLASSIC
from khouki_site.common.refusals import NotAllowed
from tests.matches import dealt, now_at, people, person, play_out, step
from tests.servers import ROOT

pytestmark = pytest.mark.django_db


def test_every_bot_has_a_name_and_a_picture_of_its_own():
    matches = [
        tables.play_bot(user=person(), level=level, size=6, ruleset=CLASSIC) for level in Level
    ]
    bots = [seat for match in matches for seat in now_at(match).seats[1:]]
    static = ROOT / "static"
    pictures = dict(
        re.findall(
            r"\.face\.(\S+) {\s+\S+ url\(\"\.\./(\S+)\"", (static / "css/art.css").read_text()
        )
    )

    assert len({seat.name for seat in bots}) == 15
    assert (
        len({(static / pictures[seat.face.replace(" ", ".")]).read_text() for seat in bots}) == 15
    )


def test_someone_alone_can_speed_the_bots_up_and_that_is_remembered(settings):
    settings.BOT_PAUSE = 1.5
    match = dealt(sara := person(), bots=2)
    step(match)

    for fast, seconds in ((False, 1.5), (True, 0.5)):
        pace.set_fast_bots(match_id=match.pk, user=sara, fast=fast)
        match = now_at(match).match
        assert match.deadline - match.turn_started_at == timedelta(seconds=seconds)
    assert rematch.rematch(match_id=play_out(match).pk, user=sara).fast_bots

    later = tables.play_bot(user=sara, ruleset=CLASSIC)
    assert later.fast_bots
    pace.set_fast_bots(match_id=later.pk, user=sara, fast=False)
    assert not tables.play_bot(user=sara, ruleset=CLASSIC).fast_bots


def test_nobody_can_speed_them_up_for_others():
    sara, nima = people(2)
    match = dealt(sara, nima, bots=1)

    with pytest.raises(NotAllowed):
        pace.set_fast_bots(match_id=match.pk, user=sara, fast=True)
