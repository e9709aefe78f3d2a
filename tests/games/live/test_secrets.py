"""Two games that differ only in what a viewer may not see send that viewer the same bytes."""

import json
import re
from itertools import count
from random import Random

import pytest
from django.core.cache import caches
from django.utils import timezone

from games.chat.audiences import audience_at
from games.live.sweep import Sweep
from games.lobby.broadcast import lobby
from games.models import ChatMessage, Match, Presence
from games.rules import CLASSIC, PRETTY, Card, Exchange, FairShuffle, Play, in_order, move_to_json
from khouki_site.common import groups
from tests.live import losing_messages
from tests.matches import as_user, be_present, dealt, now_at, person, step
from tests.routes import every_path

CODE = "onecodeforus"
pytestmark = pytest.mark.parametrize("ruleset", [CLASSIC, PRETTY], ids=str)


def twin_seeds(ruleset):
    """Seat 0 gets the same hand and first draw. Seat 1 gets different hands, both with mud."""
    found = {}
    for seed in count():
        deck = FairShuffle(Random(seed).randbytes(32))(ruleset.deck, 0)
        if Card.MUD in deck[3:6]:
            other, their_hand = found.setdefault((in_order(deck[:3]), deck[6]), (seed, deck[3:6]))
            if in_order(their_hand) != in_order(deck[3:6]):
                return other, seed
    return None


def answers_to(user):
    """Every page, fragment, poll and file, and the answers to a move and to its refusal by POST."""
    client = as_user(user)
    for path in every_path(code=CODE, name="sara"):
        yield path, *comparable(client.get(path), is_a_puzzle=path.startswith("/puzzle/"))
    stale_move = {"message": json.dumps({"number": 9, "move": {"play": "rain"}})}
    yield comparable(client.post(f"/m/{CODE}/move/", stale_move, headers={"HX-Request": "true"}))


def comparable(response, *, is_a_puzzle=False):
    body = re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", b"".join(response).decode())
    if is_a_puzzle:  # Its hand is everyone's, and no match's.
        body = body.replace("data-card=", "data-puzzle-card=")
    headers = {name: value for name, value in response.items() if name != "Content-Length"}
    return response.status_code, headers, body


def everything_sent(live, match, viewers):
    """For each viewer, all that reaches them by HTTP, by socket, and through the channel layer."""
    Match.objects.update(code=CODE, version=match.version + 1)
    match = now_at(match).match
    caches["default"].clear()
    sent = [list(answers_to(viewer)) for viewer in viewers]
    sockets = [(live.open(match, viewer), live.open(user=viewer)) for viewer in viewers]
    mover = as_user(viewers[0])

    exchange = {"number": 0, "move": move_to_json(Exchange(now_at(match).view(0).hand[:1]))}
    address, htmx = f"/m/{CODE}/move/", {"HX-Request": "true"}
    sent[0].append(comparable(mover.post(address, {"message": json.dumps(exchange)}, headers=htmx)))
    live.settle()
    with losing_messages():
        step(match, Play(Card.MUD, 1, 0))
    live.run(Sweep().run())
    # Stored directly, as a match on one phone takes no chat.
    ChatMessage.objects.create(id=1, match=match, user=viewers[0], phrase="hello")
    audience_at(match).increment_chat_version()
    be_present(viewers[0], match)
    live.run(lobby.refresh())
    for at_table, _in_lobby in sockets:
        at_table.send({"number": 0, "move": {"play": "rain"}})
        assert at_table.saw("data-move") == ["0", "1", "2", "2"]

    layer = groups.layer().sent
    assert {"match.changed", "chat.changed"} <= {message["type"] for _, message in layer}
    assert any(message.get("move") for _, message in layer)
    for viewer, own_sockets, own in zip(viewers, sockets, sent, strict=True):
        own += [*answers_to(viewer), *(socket.raw for socket in own_sockets), layer]
    texts = [
        str(one).replace(match.seed_hash, "").replace(f"'match.{match.pk}'", "") for one in sent
    ]
    live.disconnect_all()
    Presence.objects.all().delete()
    match.delete()
    layer.clear()
    return texts


@pytest.fixture
def live(live, settings, time_machine):
    settings.REDIS_URL = "redis://unused"  # With several processes, a message carries its move.
    time_machine.move_to(timezone.now(), tick=False)
    return live


def test_hidden_cards_change_nothing_that_a_player_or_a_spectator_is_sent(live, ruleset):
    viewers = [person("sara"), person("nima"), person("watcher"), None]

    one, other = (
        everything_sent(live, dealt(*viewers[:2], seed=seed, ruleset=ruleset, public=True), viewers)
        for seed in twin_seeds(ruleset)
    )

    player, holder_of_the_hidden_cards, *spectators = (
        a == b for a, b in zip(one, other, strict=True)
    )
    assert player
    assert spectators == [True, True]
    assert not holder_of_the_hidden_cards


def test_a_shared_phone_is_sent_no_hand_until_it_asks(live, ruleset):
    sara = person("sara")

    one, other = (
        everything_sent(
            live, dealt(sara, companions=["Nilu"], seed=seed, ruleset=ruleset), [sara, None]
        )
        for seed in twin_seeds(ruleset)
    )

    assert one == other
    assert 'data-card="' not in one[0]


def test_lifting_the_cover_tells_nothing_of_the_next_persons_hand(db, time_machine, ruleset):
    time_machine.move_to(timezone.now(), tick=False)
    sara = person("sara")

    def revealed(seed):
        match = dealt(sara, companions=["Nilu"], seed=seed, ruleset=ruleset)
        address = f"{match.get_absolute_url()}hand/"
        first = as_user(sara).post(address, {"number": 0}).text
        step(match, Exchange(now_at(match).view(0).hand[:1]))
        return first, as_user(sara).post(address, {"number": 1}).text

    (own, next_hand), (twins_own, twins_next_hand) = map(revealed, twin_seeds(ruleset))

    assert own == twins_own
    assert next_hand != twins_next_hand
