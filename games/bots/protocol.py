"""The engine protocol: a view as one line of JSON in, one of its legal moves out."""

import json
from collections import Counter
from dataclasses import dataclass
from random import Random
from typing import Any

from games.bots.levels import Level, choose_move
from games.bots.sight import seen_cards
from games.rules import (
    CARD_COUNTS,
    HAND_SIZE,
    PIGS_PER_SEAT,
    SEAT_COUNTS,
    Cards,
    MalformedMove,
    Move,
    Pig,
    Pigs,
    Turn,
    View,
    in_order,
    move_from_json,
    move_to_json,
)
from games.rules.legal import legal_moves
from games.rules.moves import cards_from_json, is_integer


class BadView(ValueError):
    """The line is not a valid view for a seat on turn."""


@dataclass(frozen=True, slots=True)
class _RefereesView(View):
    """A view in which the referee, not the rules, lists the moves to choose from."""

    offered: tuple[Move, ...] = ()

    @property
    def legal(self) -> tuple[Move, ...]:
        return self.offered


def answer(line: bytes, level: Level) -> str:
    """The bot's move, copied from `legal`. The same line gets the same move. Raises BadView."""
    data = _parse(line)
    view = _view(data)
    move = choose_move(level, view, Random(line.strip()))
    return json.dumps(data["legal"][view.legal.index(move)])


def _parse(line: bytes) -> dict[str, Any]:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        raise BadView("this is not JSON") from None
    if not isinstance(data, dict):
        raise BadView("a view must be a JSON object")
    return data


def _view(data: dict[str, Any]) -> View:
    pigs = _pigs(data.get("pigs"))
    seat = _seat(data.get("seat"), pigs, '"seat"')
    draw_pile = data.get("draw_pile")
    if not is_integer(draw_pile) or draw_pile < 0:
        raise BadView('"draw_pile" must be a number of cards')
    view = _RefereesView(
        seat=seat,
        hand=in_order(_cards(data, "hand")),
        pigs=pigs,
        draw_pile=draw_pile,
        discard_pile=_cards(data, "discard_pile"),
        history=_history(data, pigs),
        turn=seat,
        offered=_moves(data, "legal"),
    )
    _check_against_the_rules(view, seat)
    return view


def _check_against_the_rules(view: View, seat: int) -> None:
    if len(view.hand) != HAND_SIZE:
        raise BadView(f'"hand" must hold {HAND_SIZE} cards')
    if any(all(pig.dirty for pig in row) for row in view.pigs):
        raise BadView("the game is over")
    for card, count in Counter(seen_cards(view)).items():
        if count > CARD_COUNTS[card]:
            raise BadView(f"the view shows {count} {card} cards; the deck has {CARD_COUNTS[card]}")
    if not view.legal:
        raise BadView('"legal" is empty')
    allowed = legal_moves(view.pigs, seat, view.hand)
    for move in view.legal:
        if move not in allowed:
            raise BadView(f'"legal" lists {json.dumps(move_to_json(move))}, which is illegal')


def _pigs(rows: object) -> Pigs:
    if not isinstance(rows, list) or len(rows) not in SEAT_COUNTS:
        raise BadView(f'"pigs" must list {SEAT_COUNTS[0]} to {SEAT_COUNTS[-1]} rows')
    length = PIGS_PER_SEAT[len(rows)]
    if not all(isinstance(row, list) and len(row) == length for row in rows):
        raise BadView(f'with {len(rows)} seats, each row of "pigs" must hold {length} pigs')
    return tuple(tuple(map(_pig, row)) for row in rows)


def _pig(traits: object) -> Pig:
    if not isinstance(traits, list) or not all(trait in Pig._fields for trait in traits):
        raise BadView(f"a pig must be a list of any of: {', '.join(Pig._fields)}")
    pig = Pig(*(trait in traits for trait in Pig._fields))
    if (pig.rod and not pig.barn) or (pig.door and not (pig.dirty and pig.barn)):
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
