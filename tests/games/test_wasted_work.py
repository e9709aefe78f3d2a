"""Work that a crowd would multiply is not done at all."""

import asyncio
import re

import pytest
from django.utils import timezone

from games.live import pages
from games.live.pages import OpenPage
from games.lobby import broadcast
from games.lobby.quick_match import pairing, queue
from games.matches import presence, snapshots
from games.rules import Game
from games.table import states
from khouki_site.common.models import SiteControls
from tests.matches import advance, as_user, dealt, now_at, people, person

pytestmark = pytest.mark.django_db(transaction=True)


def search(*users):
    for user in users:
        queue.search(user=user)
        queue.renew(user=user)


def test_a_renewal_renders_nothing_until_the_strip_would_change():
    user = person()
    client, asked = as_user(user), {"since": timezone.now().isoformat()}
    search(user)
    asked["have"] = re.search(r'"have": "(\w+)"', client.post("/strip/", asked).text)[1]
    unchanged = client.post("/strip/", asked)
    assert (unchanged.status_code, unchanged.templates) == (204, [])
    search(person())
    assert client.post("/strip/", asked).status_code == 200


def test_pairing_does_nothing_while_new_matches_are_paused(django_assert_max_num_queries):
    search(*people(6))
    SiteControls.objects.create(pk=1, matches_paused=True)
    with django_assert_max_num_queries(2):
        pairing.pair_waiting()


def test_settings_saved_unchanged_rewrite_no_match():
    sara, nima = people(2)
    match, client = dealt(sara, nima), as_user(sara)
    saved = {"language": "fa", "theme": "dark", "chat": "safe"}
    saved["text_size"] = sara.text_size
    assert client.post("/accounts/settings/", saved).status_code == 302
    assert now_at(match).match.version == match.version
    client.post("/accounts/name-and-face/", {"avatar": "cow"})
    assert now_at(match).match.version > match.version


def test_home_pages_and_polls_share_one_rendering_of_the_lobby(client, monkeypatch):
    lobby = broadcast.Lobby()
    monkeypatch.setattr("games.lobby.views.lobby", lobby)
    monkeypatch.setattr(broadcast, "STALE_AFTER", 3600)
    pages.add(page := OpenPage(None, lobby.rendering()))
    asyncio.run(lobby.refresh())
    pages.discard(page)
    monkeypatch.setattr(broadcast, "render_lobby", None)
    for path in ("/", "/lobby/"):
        assert 'id="lobby"' in client.get(path).text


def test_a_process_that_is_behind_applies_only_the_moves_that_it_lacks(monkeypatch):
    match = dealt(*people(2))
    advance(match, 6)
    earlier = now_at(match)
    advance(match, 2)
    latest, applied, after = now_at(match), [], Game.after
    snapshots.cache_on_commit(earlier)
    monkeypatch.setattr(Game, "after", lambda game, move: applied.append(move) or after(game, move))
    caught_up = now_at(match)
    assert (len(applied), caught_up.view(0)) == (2, latest.view(0))


def test_a_worker_sweeps_only_the_tables_that_it_shows():
    began = timezone.now()
    matches = {worker: dealt(*people(2)) for worker in ("ours", "theirs")}
    for worker, match in matches.items():
        presence.sign_on(worker=worker)
        presence.report(worker=worker, places={match.pk: presence.Attendance(strangers=1)})
    swept = states.versions(shown_by="ours", changed_since=began, also=[])
    assert list(swept) == [matches["ours"].pk]
