"""Simulated players for boardgame.io, which speaks Socket.IO. They play as the site's do."""

import json
import random
from typing import NamedTuple
from urllib.request import Request, urlopen

from tests.benchmarks.players import PATIENCE, Page
from tests.benchmarks.stage import NAMES
from tests.benchmarks.tables import Table

SEATS = 4
SOCKET = "/socket.io/?EIO=4&transport=websocket"
GREETING, PING, PONG, JOIN, EVENT = "0", "2", "3", "40/khouki,", "42/khouki,"
FITS = {
    "mud": lambda pig, own: own and "dirty" not in pig,
    "barn": lambda pig, own: own and "barn" not in pig,
    "wash": lambda pig, own: not own and "dirty" in pig and "door" not in pig,
    "door": lambda pig, own: own and {"dirty", "barn"} <= pig and "door" not in pig,
    "lightning": lambda pig, own: "barn" in pig and "rod" not in pig,
    "rod": lambda pig, own: own and "barn" in pig and "rod" not in pig,
}


class PeerInvitation(NamedTuple):
    match: str
    credentials: list[str]


def deal(server, how_many):
    def post(path, **fields):
        url, body = f"{server.url}/games/khouki/{path}", json.dumps(fields).encode()
        request = Request(url, body, {"Content-Type": "application/json"})
        with urlopen(request, timeout=PATIENCE) as response:
            return json.load(response)

    invitations = []
    for _ in range(how_many):
        match = post("create", numPlayers=SEATS)["matchID"]
        seats = [
            post(f"{match}/join", playerID=str(seat), playerName=NAMES[seat])
            for seat in range(SEATS)
        ]
        invitations.append(PeerInvitation(match, [seat["playerCredentials"] for seat in seats]))
    return invitations


class PeerPage(Page):
    state, has_joined = None, False

    async def hear(self, message):
        if message == PING:
            await self.socket.send(PONG)
        elif message.startswith(GREETING):
            await self.socket.send(JOIN)
        elif message.startswith(JOIN):
            self.has_joined = True
        else:
            event, _match, content, *_ = json.loads(message.removeprefix(EVENT))
            if event in ("sync", "update"):
                self.state = content["state"] if event == "sync" else content
                self.show_move(self.state["_stateID"])


class PeerTable(Table):
    @classmethod
    async def open(cls, server, invitation):
        table = cls(server, SOCKET, [])
        table.invitation = invitation
        for seat, credentials in enumerate(invitation.credentials):
            page = await PeerPage.open(server, SOCKET)
            await page.until(lambda page=page: page.has_joined)
            await page.socket.send(_event("sync", invitation.match, str(seat), credentials, SEATS))
            await page.until(lambda page=page: page.state)
            table.pages.append(page)
        return table

    def next_move(self):
        player = self.pages[0].state["ctx"]["currentPlayer"]
        mover = self.pages[int(player)]
        payload = {
            "type": "move",
            "args": [_choose_move(mover.state["G"], int(player))],
            "playerID": player,
            "credentials": self.invitation.credentials[int(player)],
        }
        action = {"type": "MAKE_MOVE", "payload": payload}
        return mover, _event("update", action, mover.moves, self.invitation.match, player)


def _event(*arguments):
    return EVENT + json.dumps(arguments)


def _choose_move(game, me):
    """Any playable card but the last mud bath."""
    hand = game["players"][str(me)]
    pigs = {
        (seat, place): {feature for feature, has in pig.items() if has}
        for seat, row in enumerate(game["pigs"])
        for place, pig in enumerate(row)
    }
    plays = []
    for card in hand:
        if card == "rain":
            plays.append({"play": card})
            continue
        targets = [at for at, pig in pigs.items() if FITS[card](pig, at[0] == me)]
        if len(targets) > (1 if card == "mud" else 0):
            plays.append({"play": card, "target": random.choice(targets)})
    return random.choice(plays) if plays else {"exchange": hand}
