"""The JSON download of a review. Its keys are a public format, described in docs/formats.md."""

from functools import lru_cache
from html import unescape
from typing import Any

from django.utils.html import strip_tags

from games.bots.review import Decision
from games.review.commentary import Commentary
from games.rules import move_to_json

FORMAT, VERSION = "khouki-review", 1

# Cached, because a long match lists the same few hundred possible moves tens of thousands of times.
_move_json = lru_cache(maxsize=1024)(move_to_json)


def as_json(commentary: Commentary) -> dict[str, Any]:
    replay, review = commentary.replay, commentary.review
    return {
        "format": FORMAT,
        "version": VERSION,
        "players": [
            {"name": seat.name, "bot": seat.bot or None, "skill": score.skill, "luck": score.luck}
            for seat, score in zip(replay.seats, review.scores, strict=True)
        ],
        "chances": [[round(chance, 4) for chance in row] for row in review.chances],
        "decisions": [
            decision.to_json()
            | {"reason": _reason(commentary, decision), "options": _options(decision)}
            for decision in review.decisions
        ],
        "turning_points": [
            point.to_json() | {"swing": round(point.swing, 4)} for point in review.turning_points
        ],
    }


def _options(decision: Decision) -> list[dict[str, Any]]:
    return [{"move": _move_json(move), "chance": chance} for move, chance in decision.options]


def _reason(commentary: Commentary, decision: Decision) -> str | None:
    sentence = commentary.reason(decision) if decision.better else None
    return sentence and unescape(strip_tags(sentence))
