"""The engine protocol: a bot reads a player's view as one JSON line and replies with a move."""

import json
from collections import Counter
from dataclasses import dataclass
from random import Random
from typing import Any

from games.bots.levels import Level, choose_move
from games.bots.sight import seen_cards
from games.rules import (
    CLASSIC,
    HAND_SIZE,
    RULESETS,
    Card,
    Cards,
    MalformedMove,
    Move,
    Pig,
    Pigs,
    Ruleset,
    Turn,
    View,
    in_order,
    move_from_json,
    move_to_json,
)
from games.rules.legal import legal_moves
from games.rules.moves import cards_from_json, is_integer


class BadView(ValueError):
    """Raised when an input line is not a valid view for the player whose turn it is."""


@dataclass(frozen=True, slots=True)
class _RefereesView(View):
    """A view whose legal moves are supplied by the referee (the calling program), not computed."""

    offered: tuple[Move, ...] = ()

    @property
    def legal(self) -> tuple[Move, ...]:
        return self.offered


def answer(line: bytes, level: Level) -> str:
    """Return a move for a JSON view. The same line always gets the same move. Raises BadView."""
    data = _parse(line)
    view = _view(data)
    move = choose_move(level, view, Random(line.strip()))
    return json.dumps(data["legal"][view.legal.index(move)])


def question(view: View) -> str:
    """Serialise a view as the JSON line that is sent to the bot whose turn it is."""
    data = {
        **({} if view.ruleset == CLASSIC else {"ruleset": view.ruleset.name}),
        "seat": view.seat,
        "hand": view.hand,
        "pigs": [[pig.traits for pig in row] for row in view.pigs],
        "draw_pile": view.draw_pile,
        "discard_pile": in_order(view.discard_pile),
        "history": [{"seat": seat, **move_to_json(move)} for seat, move in view.history],
        "legal": [move_to_json(move) for move in view.legal],
    }
    return json.dumps(data, separators=(",", ":"))


def _parse(line: bytes) -> dict[str, Any]:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        raise BadView("this is not JSON") from None
    if not isinstance(data, dict):
        raise BadView("a view must be a JSON object")
    return data


def _view(data: dict[str, Any]) -> View:
    ruleset = _ruleset(data.get("ruleset", CLASSIC.name))
    pigs = _pigs(data.get("pigs"), ruleset)
    seat = _seat(data.get("seat"), pigs, '"seat"')
    draw_pile = data.get("draw_pile")
    if not is_integer(draw_pile) or draw_pile < 0:
        raise BadView('"draw_pile" must be a number of cards')
    hand = in_order(_cards(data, "hand"))
    view = _RefereesView(
        seat=seat,
        hand=hand,
        pigs=pigs,
        draw_pile=draw_pile,
        discard_pile=_cards(data, "discard_pile"),
        history=_history(data, pigs),
        turn=seat,
        ruleset=ruleset,
        cards_on_turn=len(hand),
        offered=_moves(data, "legal"),
    )
    _check_against_the_rules(view, seat)
    return view


def _check_against_the_rules(view: View, seat: int) -> None:
    ruleset = view.ruleset
    during_a_bird = Card.BIRD in ruleset.cards and 0 < len(view.hand) < HAND_SIZE
    if len(view.hand) != HAND_SIZE and not during_a_bird:
        raise BadView(f'"hand" must hold {HAND_SIZE} cards')
    if during_a_bird and Card.BIRD in view.hand:
        raise BadView('during a bird, "hand" holds no other bird')
    if ruleset.winner(view.pigs) is not None:
        raise BadView("the game is over")
    for card, count in Counter(seen_cards(view)).items():
        if count > (most := ruleset.card_counts.get(card, 0)):
            raise BadView(f"the view shows {count} {card} cards; the deck has {most}")
    if not view.legal:
        raise BadView('"legal" is empty')
    allowed = legal_moves(view.pigs, seat, view.hand, ruleset)
    for move in view.legal:
        if move not in allowed:
            raise BadView(f'"legal" lists {json.dumps(move_to_json(move))}, which is illegal')


def _ruleset(name: object) -> Ruleset:
    if not isinstance(name, str) or name not in RULESETS:
        raise BadView(f'"ruleset" must be one of: {", ".join(RULESETS)}')
    return RULESETS[name]


def _pigs(rows: object, ruleset: Ruleset) -> Pigs:
    sizes = ruleset.seat_counts
    if not isinstance(rows, list) or len(rows) not in sizes:
        raise BadView(f'"pigs" must list {sizes[0]} to {sizes[-1]} rows')
    length = ruleset.pigs_per_seat[len(rows)]
    if not all(isinstance(row, list) and len(row) == length for row in rows):
        raise BadView(f'with {len(rows)} seats, each row of "pigs" must hold {length} pigs')
    return tuple(tuple(_pig(traits, ruleset) for traits in row) for row in rows)


def _pig(traits: object, ruleset: Ruleset) -> Pig:
    if not isinstance(traits, list) or not all(trait in Pig._fields for trait in traits):
        raise BadView(f"a pig must be a list of any of: {', '.join(Pig._fields)}")
    pig = Pig(*(trait in traits for trait in Pig._fields))
    if pig not in ruleset.pig_states:
        raise BadView(f"no pig can be {json.dumps(pig.traits)}")
    return pig


def _seat(value: object, pigs: Pigs, name: str) -> int:
    if not is_integer(value) or not 0 <= value < len(pigs):
        raise BadView(f"{name} must be a number from 0 to {len(pigs) - 1}")
    return value


def _history(data: dict[str, Any], pigs: Pigs) -> tuple[Turn, ...]:
    return tuple(
        Turn(_seat(entry.get("seat"), pigs, 'each "seat" in "history"'), move)
        for move, entry in zip(_moves(data, "history"), data["history"], strict=True)
    )


def _cards(data: dict[str, Any], key: str) -> Cards:
    try:
        return cards_from_json(data.get(key))
    except MalformedMove as error:
        raise BadView(f'"{key}": {error}') from None


def _moves(data: dict[str, Any], key: str) -> tuple[Move, ...]:
    if not isinstance(data.get(key), list):
        raise BadView(f'"{key}" must be a list of moves')
    try:
        return tuple(map(move_from_json, data[key]))
    except MalformedMove as error:
        raise BadView(f'"{key}": {error}') from None
