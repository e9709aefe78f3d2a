"""The browser's referee, bots and table, held to Python's."""

import hashlib
import json
import re
from dataclasses import replace
from functools import cache
from html import unescape

import pytest
from django.db.models import F
from django.utils import translation

from accounts.models.user import GIVEN_AVATARS
from games.bots import easy, expert, normal
from games.matches.reveal import reveal
from games.models import Match
from games.offline.moves import move_key
from games.rules import MOVE_LIMIT, RULESETS, Play, move_from_json, view
from games.rules.reader import record_from_json
from games.table import updates
from games.table.board import Player, discard_counts, move_list
from games.table.rendering import uncovered_html
from tests.browser.offline import with_modules
from tests.matches import dealt, now_at, person, step, table_html

TABLES = [(name, seats) for name, rules in RULESETS.items() for seats in rules.seat_counts]
GAMES = 1000
every_table = pytest.mark.parametrize(("ruleset", "seats"), TABLES)

# A digest stands for each game's positions, which are too many to carry out of the browser.
PLAY_GAMES = """async ([ruleset, seats, games]) => {
  const { played, viewOf, legalMoves, moveKey, recordOf, fromRecord } = offline;
  const players = Array(seats).fill({ name: "" });
  const written = (game) => [
    game.turn, game.winner, game.pigs.flat().map((pig) => pig.traits.join("+")),
    game.hands.join("/"), game.drawPile, game.discards,
    legalMoves(viewOf(game, game.turn)).map((one) => moveKey(one) + (one.target ?? []).join("")),
  ].join("|");
  const found = [];
  for (let seed = 0; seed < games; seed++) {
    const matches = [...played(ruleset, players, seed)];
    const positions = matches.map(({ game }) => written(game));
    const record = recordOf(matches.pop());
    if (written(fromRecord(record).game) !== positions.at(-1)) throw new Error(`Seed ${seed}`);
    const bytes = new TextEncoder().encode(positions.join("\\n"));
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    found.push([record, Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("")]);
  }
  return JSON.stringify(found);
}"""
CHOICES = """([ruleset, seats, games]) => {
  const { played, viewOf, legalMoves, recordOf, seeded, BOTS, worth, judge } = offline;
  return JSON.stringify(Array.from({ length: games }, (_, seed) => {
    const matches = [...played(ruleset, Array(seats).fill({ name: "" }), seed)];
    const record = JSON.parse(recordOf(matches.pop()));
    return [record, matches.map(({ game }, number) => {
      const view = viewOf(game, game.turn);
      const [moves, random] = [legalMoves(view), seeded(number)];
      const dice = [random(), random()];
      const rolled = [...dice].reverse();
      return {
        dice, easy: BOTS.easy(view, () => rolled.pop()),
        worths: moves.map((move) => worth(move, view)), normal: BOTS.normal(view, random),
        chances: moves.map(judge(view)), expert: BOTS.expert(view, random),
      };
    })];
  }));
}"""
DRAW = """(record) => {
  const { fromRecord, table, remark, company, viewOf, moveList, discardCounts } = offline;
  const match = fromRecord(record);
  const [view, players] = [viewOf(match.game, null), company(match)];
  const drawn = {
    table: table(match, { offersSpeed: true }),
    moves: moveList(view, players),
    discards: discardCounts(view),
  };
  if (players.some(({ bot }) => bot)) drawn.remark = remark(view, players);
  else if (view.turn !== null) drawn.revealed = table(match, { revealed: true });
  return JSON.stringify(drawn);
}"""


@cache
def written_pig(pig):
    return "+".join(pig.traits)


@cache
def written_move(move):
    target = move.target if isinstance(move, Play) else None
    return move_key(move) + "".join(map(str, target or ()))


def written(game):
    return "|".join(
        [
            *("" if seat is None else str(seat) for seat in (game.turn, game.winner)),
            ",".join([written_pig(pig) for row in game.pigs for pig in row]),
            "/".join(map(",".join, game.hands)),
            ",".join(game.draw_pile),
            ",".join(game.discard_pile),
            ",".join(map(written_move, game.legal_moves)),
        ]
    )


@every_table
def test_python_replays_the_browsers_games_to_the_same_positions_and_moves(phone, ruleset, seats):
    page, firsts, reshuffles = with_modules(phone("/offline/")), set(), 0
    played = json.loads(page.evaluate(PLAY_GAMES, [ruleset, seats, GAMES]))
    for seed, (text, digest) in enumerate(played):
        record = record_from_json(json.loads(text))
        games = list(record.games())
        positions = "\n".join(map(written, games))
        assert hashlib.sha256(positions.encode()).hexdigest() == digest, f"Seed {seed}: {text}"
        assert record.to_json() == json.loads(text)
        assert record.ended.places.index(1) == games[-1].winner
        firsts.add(record.first)
        reshuffles += games[-1].reshuffles
    assert (len(played), len(firsts), reshuffles > 0) == (GAMES, seats, True)


def test_a_game_ends_at_the_move_limit(phone):
    exchange_for_ever = """() => {
      let match = offline.newMatch("classic", [{ name: "" }, { name: "" }]);
      while (!offline.isOver(match.game)) {
        match = offline.afterMove(match, { exchange: match.game.hands[match.game.turn] });
      }
      return JSON.parse(offline.recordOf(match));
    }"""
    record = record_from_json(with_modules(phone("/offline/")).evaluate(exchange_for_ever))
    assert (len(record.moves), record.ended.reason) == (MOVE_LIMIT, "move_limit")


class Dice:
    """Chooses as the browser does, from the same numbers."""

    def __init__(self, numbers):
        self.numbers = iter(numbers)

    def choice(self, options):
        return options[int(next(self.numbers) * len(options))]

    def random(self):
        return 0


@every_table
def test_the_bots_choose_as_pythons_do(phone, ruleset, seats):
    page = with_modules(phone("/offline/"))
    for record, choices in json.loads(page.evaluate(CHOICES, [ruleset, seats, 20])):
        games = list(record_from_json(record).games())[:-1]
        for game, chosen in zip(games, choices, strict=True):
            seen = view(game, game.turn)
            assert move_from_json(chosen["easy"]) == easy.choose(seen, Dice(chosen["dice"]))

            worths = {move: normal.worth(move, seen) for move in seen.legal}
            assert chosen["worths"] == list(worths.values())
            assert worths[move_from_json(chosen["normal"])] == max(worths.values())

            chances = expert.chances_by_move(seen)
            assert chosen["chances"] == pytest.approx(list(chances.values()), abs=1e-5)
            best = chances[expert.choose(seen, Dice([]))]
            assert chances[move_from_json(chosen["expert"])] == pytest.approx(best, abs=1e-5)


def comparable(html):
    """Without the counters that only a server has, and with the table's other facts in order."""
    html = re.sub(r"&#?\w+;", lambda entity: f"&{ord(unescape(entity[0]))};", html)
    head = re.match(r'<div id="table"([^>]*)>', html)
    facts = dict(re.findall(r'(data-[\w-]+)="([^"]*)"', head[1])) if head else {}
    for name in ("version", "stamp-panel", "no-chat"):
        facts.pop(f"data-{name}", None)
    return facts, re.split(r">\s*<", html[head.end() if head else 0 :])


def as_python_draws(snapshot, language):
    seen = snapshot.view(None)
    with translation.override(language):
        drawn = {
            "table": table_html(snapshot, 0, language),
            "moves": move_list(seen, Player.all_at(snapshot.seats), snapshot.moved_by, language),
            "discards": discard_counts(seen, language),
        }
    if snapshot.has_bots:
        drawn["remark"] = updates._remark(snapshot, language)
    elif seen.turn is not None:
        drawn["revealed"] = uncovered_html(snapshot, seen.turn, language)
    return drawn


FAMILY = ["نیما", "O'Neil & <b>", "مادر بزرگ", "Ali", "Bita"]
ALONE = {"fa": "بازیکن ۱", "en": "Player 1"}


@pytest.fixture
def positions(transactional_db, ruleset, seats, level, language):
    """A whole match on the server, with the names and faces that it would have offline."""
    others = {"bots": seats - 1} if level else {"companions": FAMILY[: seats - 1]}
    match = dealt(person(avatar=GIVEN_AVATARS[0]), ruleset=RULESETS[ruleset], **others)
    match.seats.filter(index=0).update(given_name=ALONE[language])
    match.seats.exclude(bot="").update(bot=level)
    for index in range(1, seats):
        match.seats.filter(index=index, bot="").update(avatar=GIVEN_AVATARS[index])
    Match.objects.update(version=F("version") + 1)
    drawn = [as_python_draws(now_at(match), language)]
    while now_at(match).match.is_playing:
        step(match)
        drawn.append(as_python_draws(now_at(match), language))
    return reveal(now_at(match).match), drawn


@pytest.mark.parametrize(
    ("ruleset", "seats", "level", "language"),
    [
        ("classic", 2, "easy", "fa"),
        ("classic", 6, "normal", "en"),
        ("pretty", 4, "expert", "fa"),
        ("pretty", 2, "normal", "en"),
        ("classic", 6, "", "fa"),
        ("pretty", 3, "", "en"),
    ],
)
def test_the_table_is_drawn_as_the_server_draws_it(positions, phone, language):
    page, (record, drawn) = with_modules(phone("/offline/", language=language)), positions
    for number, expected in enumerate(drawn):
        so_far = json.dumps(replace(record, moves=record.moves[:number]).to_json())
        for name, html in json.loads(page.evaluate(DRAW, so_far)).items():
            assert comparable(html) == comparable(expected.pop(name)), f"{name} at move {number}"
        assert expected == {}
