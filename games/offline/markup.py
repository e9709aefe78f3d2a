"""Exports the table's own partials and sentences, with a ⟦placeholder⟧ for each value.

js/offline/markup.js fills them in, but cannot run {% if %}. So a value that a partial tests is
called *optional*, and the partial is exported once for each combination of its optional values.
"""

import string
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace
from typing import Any

from django.utils.translation import get_language, gettext

from accounts.models.user import GIVEN_AVATARS
from games.models.bot_characters import CHARACTERS, bot_face, bot_name
from games.offline.moves import every_move, move_key
from games.play.guide import GUIDE_CARDS, PRETTY_GUIDE_CARDS
from games.rules import PRETTY, RULESETS, SEAT_COUNTS, Look, Play, Ruleset, Turn
from games.table import frames, remarks, words
from games.table.board import RECENT_MOVES, Player
from games.table.bot_lines import LINES
from games.table.hand import WARNINGS_ON_OWN_PIG
from games.table.outcome import KIND_WORDS, PLACES
from games.table.parts import part, render_compact
from khouki_site.common.persian import local_digits

Json = dict[str, Any]

# Maps each partial in table/parts.html to two space-separated lists of its context variables:
# those that it only prints, and the optional ones, which it tests with {% if %}.
PARTS = {
    "actions": ("", "waits offers_speed one_at_a_time"),
    "card": ("card name targets", "playable any_target warnings"),
    "cover": ("name face", ""),
    "discard_count": ("card name count", ""),
    "discard_pile": ("count", "top"),
    "draw_pile": ("", "count"),
    "face_down": ("", ""),
    "moves_left": ("count", ""),
    "pig": ("place looks name", "sulky"),
    "prompt": ("", "over waits_for mid_turn"),
    "remark": ("name face", "shown words"),
}


def exported() -> Json:
    """Everything that the offline table shows, in the active language."""
    return {
        "parts": _table_parts() | _page_parts(),
        "rulesets": {name: _words_of(ruleset) for name, ruleset in RULESETS.items()},
        "sentences": _sentences(),
        "cardNames": words.CARD_NAMES,
        "warningsOnOwnPig": WARNINGS_ON_OWN_PIG,
        "recentMoves": RECENT_MOVES,
        "digits": local_digits(string.digits),
        "places": PLACES,
        "youLost": [
            render_compact("table/outcome.html#lost", {"match": SimpleNamespace(pk=number)})
            for number in range(len(KIND_WORDS))
        ],
        "faces": GIVEN_AVATARS,
        "alone": gettext("Player %(number)s") % {"number": local_digits(1)},
        "bots": {level: _characters(level) for level in CHARACTERS},
        "remarks": {
            "undoneBy": remarks.UNDONE_BY,
            "talkative": remarks.TALKATIVE,
            "cycle": remarks.CYCLE,
        },
    }


def _placeholder(name: str) -> str:
    return f"⟦{name}⟧"


def _variants(render: Callable[..., str], always: str = "", optional: str = "") -> Json:
    names = optional.split()

    def variant(present: Sequence[str]) -> str:
        given = {name: _placeholder(name) for name in (*always.split(), *present)}
        return render(**dict.fromkeys(names, 0) | given)

    subsets = (one for size in range(len(names) + 1) for one in combinations(names, size))
    return {"optional": names, "variants": {" ".join(one): variant(one) for one in subsets}}


def _part(name: str, /, **fixed: Any) -> Callable[..., str]:
    return lambda **values: part(name, get_language(), **fixed, **values)


def _template(name: str, /, **fixed: Any) -> Callable[..., str]:
    return lambda **values: render_compact(name, fixed | values)


def _table_parts() -> Json:
    def seat_header(name: str, face: str, is_bot: bool, **values: str) -> str:
        return _part("seat_header")(player=Player(name, face, is_bot), **values)

    def hand(cards: str) -> str:
        return frames.hand(_part("hand_label")(), cards)

    def table(facts: str, me: str, board: str, dock: str) -> str:
        return str(frames.table(facts, me, [board], [dock]))

    return {
        **{name: _variants(_part(name), *values) for name, values in PARTS.items()},
        **{f"about_to_win {way}": _variants(_part("about_to_win", way=way)) for way in Look},
        "seat_header": _variants(seat_header, "index name face flags", "is_bot"),
        "hand": _variants(hand, "cards"),
        "seat": _variants(frames.seat, "looks index header pen"),
        "centre": _variants(frames.centre, "piles log"),
        "logged_move": _variants(frames.logged_move, "number what sentence"),
        "dock": _variants(lambda content: str(frames.dock(content)), "content"),
        "table": _variants(table, "facts me board dock"),
    }


def _page_parts() -> Json:
    outcome, winner = "table/outcome.html#of_match", {"name": _placeholder("name")}
    return {
        "moves": _variants(_template("table/moves.html"), "", "discards moves"),
        "result": _variants(
            _template("offline/result.html#result"), "outcome places", "roomy crowded"
        ),
        "place": _variants(_template("offline/result.html#place"), "name face", "place first"),
        "nobody won": _variants(_template(outcome, winners=[])),
        "someone won": _variants(_template(outcome, winners=[winner], losers=[])),
        "you won": _variants(_template("table/outcome.html#won")),
    }


def _sentences() -> Json:
    names, sentences = [_placeholder("name"), _placeholder("owner")], {}
    for move in dict.fromkeys(move for one in RULESETS.values() for move in every_move(one)):
        sentences[move_key(move)] = words.sentence(Turn(0, move), names, get_language())
        if isinstance(move, Play) and move.target:
            own = Turn(0, replace(move, seat=0))
            sentences[f"{move_key(move)} own"] = words.sentence(own, names, get_language())
    return sentences


def _words_of(ruleset: Ruleset) -> Json:
    row = range(max(ruleset.pigs_per_seat.values()))
    guide = {"cards": GUIDE_CARDS, "pretty_cards": PRETTY_GUIDE_CARDS, "offline": True}
    guide["at_pretty_table"] = ruleset == PRETTY
    return {
        "pigNames": [[words.pig_name(pig, at) for at in row] for pig in ruleset.pig_states],
        "prompts": render_compact("table/words.html", {"match": {"ruleset": ruleset.name}}),
        "guide": render_compact("play/rules.html#guide", guide),
    }


def _characters(level: str) -> list[Json]:
    return [
        {"name": bot_name(level, number), "face": bot_face(level, number), **lines._asdict()}
        for number, lines in zip(range(1, max(SEAT_COUNTS)), LINES[level], strict=True)
    ]
