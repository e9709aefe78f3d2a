"""Exports the rulesets and the expert's networks as data, for the scripts in static/js/offline/.

`manage.py export_offline` writes them to static/exported/, and a test fails if those are stale.
"""

import json
from base64 import b64encode
from contextlib import suppress
from typing import Any

from games.bots.learning.network import Network
from games.bots.learning.weights import shipped
from games.bots.simulator.actions import Tell
from games.bots.simulator.codes import Floats, codes_of
from games.offline.moves import every_move, move_key
from games.rules import (
    HAND_SIZE,
    MOVE_LIMIT,
    RULESETS,
    Card,
    Cards,
    IllegalMove,
    Pig,
    Ruleset,
)
from games.rules.legal import hand_after
from games.rules.record import Record

Json = dict[str, Any]


def modules() -> dict[str, str]:
    """Map each static file's name to its content."""
    return {
        "exported/rulesets.js": _module({name: rules(one) for name, one in RULESETS.items()}),
        "exported/expert.js": _module({name: _expert(one) for name, one in RULESETS.items()}),
    }


def rules(ruleset: Ruleset) -> Json:
    """Export a ruleset as lookup tables.

    A pig's code is the index of its state in "pigs". "toGo" maps a row of pigs, written as sorted
    codes with spaces between, to the number of cards that it needs for each way of winning.
    """
    codes, states = codes_of(ruleset), ruleset.pig_states
    record = Record(players=(), first=0, deck=(), moves=(), ruleset=ruleset).to_json()
    return {
        "name": ruleset.name,
        "recordHead": {
            key: record[key] for key in ("format", "version", "ruleset") if key in record
        },
        "handSize": HAND_SIZE,
        "moveLimit": MOVE_LIMIT,
        "cards": ruleset.cards,
        "deck": ruleset.deck,
        "pigsPerSeat": dict(ruleset.pigs_per_seat),
        "pigs": [
            {"code": code, "traits": pig.traits, "look": pig.look, "cards": pig.cards}
            for code, pig in enumerate(states)
        ],
        "newPig": states.index(Pig()),
        "targeted": {
            card: [_played_on(pig, card, ruleset) for pig in states]
            for card in ruleset.cards
            if card.needs_target
        },
        "untargeted": {
            card: [states.index(ruleset.apply_untargeted(pig, card)) for pig in states]
            for card in ruleset.cards
            if not card.needs_target
        },
        "toGo": {
            " ".join(str(states.index(pig)) for pig in row): ruleset.to_go(row)
            for row in codes.rows
        },
        "hands": {" ".join(hand): _moves_from(hand, ruleset) for hand in codes.hands},
    }


def _played_on(pig: Pig, card: Card, ruleset: Ruleset) -> Json | None:
    own, rival = (ruleset.can_take(pig, card, own=own) for own in (True, False))
    if not (own or rival):
        return None
    changed, discards = ruleset.apply_targeted(pig, card)
    becomes = ruleset.pig_states.index(changed)
    return {"own": own, "rival": rival, "becomes": becomes, "discards": discards}


def _moves_from(hand: Cards, ruleset: Ruleset) -> Json:
    """Map each move from this hand to [cards that it also discards, whether the turn goes on]."""
    moves = {}
    for move in every_move(ruleset):
        with suppress(IllegalMove):
            kept, along = hand_after(hand, move, ruleset)
            moves[move_key(move)] = [along, ruleset.moves_again(hand, move, kept)]
    return moves


def _expert(ruleset: Ruleset) -> Json:
    tells = {move_key(move): Tell.of(move) for move in every_move(ruleset)}
    networks = {seats: _layers(shipped(seats, ruleset).expert) for seats in ruleset.seat_counts}
    return {"tells": tells, "kindsOfTell": len(Tell), "networks": networks}


def _layers(network: Network) -> list[Json]:
    return [
        {"weights": _half_floats(weights), "biases": _half_floats(biases)}
        for weights, biases in zip(network.weights, network.biases, strict=True)
    ]


def _half_floats(array: Floats) -> str:
    """The networks are stored with 16 bits a number, so this loses nothing."""
    return b64encode(array.astype("<f2").tobytes()).decode()


def _module(data: Json) -> str:
    text = json.dumps(data, separators=(",", ":"))
    return f"// Written by `manage.py export_offline`. Do not edit.\nexport default {text};\n"
