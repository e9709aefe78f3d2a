"""Two games that differ only in what a viewer may not see send that viewer the same bytes."""

import re
from itertools import count
from random import Random

import pytest
from django.core.cache import caches
from django.utils import timezone

from games.models import Match
from games.rules import CLASSIC, PRETTY, Card, Exchange, FairShuffle, Play, in_order
from tests.matches import as_user, dealt, now_at, person, step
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


def pages_of(user):
    client = as_user(user)
    for path in every_path(code=CODE, name="sara"):
        response = client.get(path)
        body = b"".join(response).decode()
        body = re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", body)
        if path.startswith("/puzzle/"):  # Its hand is everyone's, and no match's.
            body = body.replace("data-card=", "data-puzzle-card=")
        # How many are online depends on when the server last counted.
        yield (
            path,
            response.status_code,
            re.sub(r'<p class="muted">\s*(<i class="dot">.*?)?</p>', "", body, flags=re.S),
        )


def everything_sent(server, match, viewers):
    Match.objects.update(code=CODE, version=match.version + 1)
    match = now_at(match).match
    caches["default"].clear()
    sent = [list(pages_of(viewer)) for viewer in viewers]
    sockets = [server.socket(match, viewer) for viewer in viewers]
    moves = [None, Exchange(now_at(match).view(0).hand[:1]), Play(Card.MUD, 1, 0)]
    for number, move in enumerate(moves):
        if move:
            step(match, move)
        for socket in sockets:
            socket.table_at(number)
    for socket in sockets:
        socket.send({"number": 0, "move": {"play": "rain"}})
        socket.until('id="refusal"')
        socket.table_at(2)
        socket.close()
    for viewer, socket, bytes_sent in zip(viewers, sockets, sent, strict=True):
        bytes_sent += [*pages_of(viewer), "".join(socket.heard)]
    match.delete()
    # Who is connected is the same in both games, but is told at its own pace.
    presence = r'<p id="presence" class="presence" data-away="[\d ]*">(<svg.*?</span>)?</p>'
    return [re.sub(presence, "", str(one).replace(match.seed_hash, "")) for one in sent]


def test_hidden_cards_change_nothing_that_a_player_or_a_spectator_is_sent(
    server, time_machine, ruleset
):
    time_machine.move_to(timezone.now(), tick=False)
    viewers = [person("sara"), person("nima"), person("watcher"), None]

    one, other = (
        everything_sent(
            server, dealt(*viewers[:2], seed=seed, ruleset=ruleset, public=True), viewers
        )
        for seed in twin_seeds(ruleset)
    )

    player, holder_of_the_hidden_cards, *spectators = (
        a == b for a, b in zip(one, other, strict=True)
    )
    assert player
    assert spectators == [True, True]
    assert not holder_of_the_hidden_cards


def test_a_shared_phone_is_sent_no_hand_until_it_asks(server, time_machine, ruleset):
    time_machine.move_to(timezone.now(), tick=False)
    sara = person("sara")

    one, other = (
        everything_sent(
            server, dealt(sara, companions=["Nilu"], seed=seed, ruleset=ruleset), [sara, None]
        )
        for seed in twin_seeds(ruleset)
    )

    assert one == other
    assert "data-card=" not in one[0]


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
