"""Renders the parts of the analysis that change with the position on the board."""

from functools import partial

from django.utils.safestring import SafeString

from games.replays.positions import Notes, Viewpoint, position_html
from games.review import graph, options
from games.review.commentary import Commentary
from games.table.board import Advice
from games.table.parts import render_compact


def parts_at(commentary: Commentary, moves: int, viewpoint: Viewpoint) -> dict[str, str]:
    replay, review = commentary.replay, commentary.review
    decision = review.decisions[moves] if moves < replay.last else None
    return {
        "table": position_html(replay, moves, viewpoint, _notes(commentary, moves, viewpoint)),
        **options.parts(commentary, decision),
        "cursor": _part("cursor", x=graph.across(review.chances, moves)),
    }


def _notes(commentary: Commentary, moves: int, viewpoint: Viewpoint) -> Notes:
    """Build the review's notes for the position after `moves` moves.

    They explain the next move if it is a mistake, and the previous one if it was a turning point.
    """
    replay, review, narrator = commentary.replay, commentary.review, commentary.narrator
    mistakes = review.mistakes
    mistake = next((one for one in mistakes if one.number == moves + 1), None)
    point = next((one for one in review.turning_points if one.number == moves), None)
    # If the reader played in the match, "Next mistake" visits only the viewed seat's mistakes.
    # Otherwise it visits every seat's.
    listed = (one for one in mistakes if commentary.you is None or one.seat == viewpoint.seat)
    others = [one for one in listed if one is not mistake]
    following = next((one for one in others if one.number > moves), others[0] if others else None)
    part = partial(
        _part,
        match=replay.match,
        mistake=mistake,
        is_yours=mistake and mistake.seat == commentary.you,
        name=mistake and narrator.names[mistake.seat],
    )
    reason = mistake and commentary.reason(mistake)
    turned = point and {
        "place": review.turning_points.index(point) + 1,
        "move": narrator.move(replay.turns[moves - 1]),
        "effect": narrator.turning_point(point),
    }
    return Notes(
        you=commentary.you,
        holder=replay.turns[moves].seat if moves < replay.last else viewpoint.seat,
        advice=Advice(mistake.better, mistake.move) if mistake and mistake.better else None,
        headline=part("headline") if mistake else None,
        buttons=part("buttons", following=following),
        reason=part("reason", reason=reason, turned=turned) if reason or turned else None,
    )


def _part(partial_name: str, /, **context: object) -> SafeString:
    return render_compact(f"review/parts.html#{partial_name}", context)
