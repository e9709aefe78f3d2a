"""Parses and validates a game record from JSON. Any invalid input raises BadRecord."""

import json
import re
from dataclasses import replace
from typing import Any

from games.rules.classic import CLASSIC
from games.rules.errors import BadRecord, MalformedMove
from games.rules.game import MOVE_LIMIT
from games.rules.moves import cards_from_json, is_integer, move_from_json
from games.rules.reasons import Reason
from games.rules.reasons import gettext_noop as _
from games.rules.record import FORMAT, VERSION, Ending, Player, Record, RecordedMove
from games.rules.ruleset import Ruleset
from games.rules.rulesets import RULESETS

# These two messages are for the command line and are not translated. The site has its own
# versions, because it has no --lines option and Python's JSON error detail is always in English.
MORE_FOLLOWS = "more follows the record at line %(line)s, column %(column)s: try --lines"
BROKEN_JSON = "the JSON is broken at line %(line)s, column %(column)s: %(detail)s"


def read_record(content: str | bytes) -> Record:
    """Parse a game record from JSON text, and check every move against the rules."""
    return record_from_json(_parse(content))


def record_from_json(data: object) -> Record:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise BadRecord(_('this is not a record: it lacks "format": "khouki-record"'))
    record = _set_up(data)
    listed = data.get("moves")
    if not isinstance(listed, list):
        raise BadRecord(_('"moves" must be a list'))

    moves: list[RecordedMove] = []
    malformed = None
    for number, item in enumerate(listed, start=1):
        try:
            if number > MOVE_LIMIT:
                too_many = _("a record holds at most %(most)s moves")
                raise MalformedMove(Reason(too_many, most=MOVE_LIMIT))
            moves.append(_move(item))
        except MalformedMove as error:
            malformed = BadRecord(error.reason, number)
            break
    practice_from = data.get("practice_from")
    if not (is_integer(practice_from) and 0 <= practice_from <= len(moves)):
        practice_from = None
    record = replace(record, moves=tuple(moves), practice_from=practice_from)
    record.replay()  # Replay first, so that an earlier illegal move is the error reported.
    if malformed:
        raise malformed
    return record


def _parse(content: str | bytes) -> object:
    try:
        return json.loads(content)  # json.loads accepts UTF-8 and UTF-16, with or without a BOM.
    except UnicodeDecodeError:
        raise BadRecord(_("this is not a record, or it was not saved as UTF-8")) from None
    except RecursionError:
        raise BadRecord(_("the JSON is nested too deeply")) from None
    except json.JSONDecodeError as error:
        raise BadRecord(_json_fault(error)) from None
    except ValueError:
        raise BadRecord(_("the JSON holds a number that is too long")) from None


def _json_fault(error: json.JSONDecodeError) -> str:
    text, where = error.doc.rstrip(), {"line": error.lineno, "column": error.colno}
    if not text:
        return _("this is not a record: it is empty")
    if not text.lstrip().startswith("{"):
        return _("this is not a record: it is no JSON object")
    if error.msg == "Extra data":
        return Reason(MORE_FOLLOWS, **where)
    if error.pos >= len(text) or not text.endswith("}") or "Unterminated" in error.msg:
        cut = _("the record is cut short: the JSON breaks off at line %(line)s, column %(column)s")
        return Reason(cut, **where)
    return Reason(BROKEN_JSON, **where, detail=error.msg)


def _set_up(data: dict[str, Any]) -> Record:
    version, players, first, seed = map(data.get, ("version", "players", "first", "seed"))
    if not is_integer(version) or version < 1:
        raise BadRecord(_('"version" must be a whole number from 1'))
    if version > VERSION:
        too_new = _("the record is version %(version)s; this reader knows version %(known)s")
        raise BadRecord(Reason(too_new, version=version, known=VERSION))
    ruleset = CLASSIC if version == 1 else _ruleset(data.get("ruleset"))
    sizes = ruleset.seat_counts
    if not isinstance(players, list) or len(players) not in sizes:
        size = _('"players" must list %(fewest)s to %(most)s players')
        raise BadRecord(Reason(size, fewest=sizes[0], most=sizes[-1]))
    if not all(isinstance(one, dict) and isinstance(one.get("name"), str) for one in players):
        raise BadRecord(_('each player needs a "name"'))
    if not is_integer(first) or not 0 <= first < len(players):
        raise BadRecord(
            Reason(_('"first" must be a seat from 0 to %(last)s'), last=len(players) - 1)
        )
    if seed is not None and not (isinstance(seed, str) and re.fullmatch("[0-9a-fA-F]{64}", seed)):
        raise BadRecord(_('"seed" must be 64 hex digits'))
    try:
        deck = cards_from_json(data.get("deck"))
    except MalformedMove as error:
        raise BadRecord(Reason(_('"deck": %(reason)s'), reason=error.reason)) from None
    return Record(
        players=tuple(Player(one["name"], _note(one.get("bot"))) for one in players),
        first=first,
        deck=deck,
        moves=(),
        seed=None if seed is None else bytes.fromhex(seed),
        ended=_ending(data.get("ended")),
        ruleset=ruleset,
    )


def _ruleset(name: object) -> Ruleset:
    if not isinstance(name, str) or name not in RULESETS:
        known = ", ".join(RULESETS)
        raise BadRecord(Reason(_('"ruleset" must be one of: %(known)s'), known=known))
    return RULESETS[name]


def _move(data: Any) -> RecordedMove:
    move = move_from_json(data)
    if not is_integer(data.get("seat")):
        raise MalformedMove(_('a move needs a "seat"'))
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
    """Return an optional string field, or None for a wrong type: such fields never affect play."""
    return value if isinstance(value, str) else None
