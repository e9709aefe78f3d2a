"""From JSON to a checked record. Whatever is wrong, the only error is BadRecord."""

import json
import re
from dataclasses import replace
from typing import Any

from games.rules.errors import BadRecord, MalformedMove
from games.rules.game import MOVE_LIMIT, SEAT_COUNTS
from games.rules.moves import cards_from_json, is_integer, move_from_json
from games.rules.record import FORMAT, VERSION, Ending, Player, Record, RecordedMove


def read_record(text: str) -> Record:
    """The record in this JSON text, with every move checked against the rules."""
    return record_from_json(_parse(text))


def record_from_json(data: object) -> Record:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise BadRecord(f'this is not a record: it lacks "format": "{FORMAT}"')
    record = _set_up(data)
    listed = data.get("moves")
    if not isinstance(listed, list):
        raise BadRecord('"moves" must be a list')

    moves: list[RecordedMove] = []
    malformed = None
    for number, item in enumerate(listed, start=1):
        try:
            if number > MOVE_LIMIT:
                raise MalformedMove(f"a record holds at most {MOVE_LIMIT} moves")
            moves.append(_move(item))
        except MalformedMove as error:
            malformed = BadRecord(str(error), number)
            break
    record = replace(record, moves=tuple(moves))
    record.replay()  # An illegal move before the malformed one is the first fault.
    if malformed:
        raise malformed
    return record


def _parse(text: str) -> object:
    text = text.rstrip()
    if not text:
        raise BadRecord("this is not a record: it is empty")
    try:
        return json.loads(text)
    except RecursionError:
        raise BadRecord("the JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        if not text.lstrip().startswith("{"):
            raise BadRecord("this is not a record: it is no JSON object") from None
        if error.msg == "Extra data":
            raise BadRecord(f"more follows the record at {where}: try --lines") from None
        if error.pos >= len(text) or not text.endswith("}") or "Unterminated" in error.msg:
            raise BadRecord(f"the record is cut short: the JSON breaks off at {where}") from None
        raise BadRecord(f"the JSON is broken at {where}: {error.msg}") from None
    except ValueError:
        raise BadRecord("the JSON holds a number that is too long") from None


def _set_up(data: dict[str, Any]) -> Record:
    version, players, first, seed = map(data.get, ("version", "players", "first", "seed"))
    if not is_integer(version) or version < 1:
        raise BadRecord('"version" must be a whole number from 1')
    if version > VERSION:
        raise BadRecord(f"the record is version {version}; this reader knows version {VERSION}")
    if not isinstance(players, list) or len(players) not in SEAT_COUNTS:
        raise BadRecord(f'"players" must list {SEAT_COUNTS[0]} to {SEAT_COUNTS[-1]} players')
    if not all(isinstance(one, dict) and isinstance(one.get("name"), str) for one in players):
        raise BadRecord('each player needs a "name"')
    if not is_integer(first) or not 0 <= first < len(players):
        raise BadRecord(f'"first" must be a seat from 0 to {len(players) - 1}')
    if seed is not None and not (isinstance(seed, str) and re.fullmatch("[0-9a-fA-F]{64}", seed)):
        raise BadRecord('"seed" must be 64 hex digits')
    try:
        deck = cards_from_json(data.get("deck"))
    except MalformedMove as error:
        raise BadRecord(f'"deck": {error}') from None
    return Record(
        players=tuple(Player(one["name"], _note(one.get("bot"))) for one in players),
        first=first,
        deck=deck,
        moves=(),
        seed=None if seed is None else bytes.fromhex(seed),
        ended=_ending(data.get("ended")),
    )


def _move(data: Any) -> RecordedMove:
    move = move_from_json(data)
    if not is_integer(data.get("seat")):
        raise MalformedMove('a move needs a "seat"')
    reshuffle = data.get("reshuffle")
    return RecordedMove(
        seat=data["seat"],
        move=move,
        reshuffle=None if reshuffle is None else cards_from_json(reshuffle),
        at=_note(data.get("at")),
        by=_note(data.get("by")),
    )


def _ending(data: object) -> Ending | None:
    if not isinstance(data, dict) or not isinstance(data.get("reason"), str):
        return None
    places = data.get("places")
    if isinstance(places, list) and all(map(is_integer, places)):
        return Ending(data["reason"], tuple(places))
    return Ending(data["reason"])


def _note(value: object) -> str | None:
    """Optional keys never change the position, so an odd one is dropped, not refused."""
    return value if isinstance(value, str) else None
