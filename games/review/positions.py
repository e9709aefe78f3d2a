"""Renders the parts of the analysis that change with the position on the board."""

from functools import partial
from typing import Any

from django.utils.safestring import SafeString

from games.bots.review import Decision, Option, Verdict
from games.bots.review.result import NOISE
from games.bots.sight import on_first_like_pig, unseen_cards, winning_move, wins_this_turn
from games.replays.positions import Notes, Viewpoint, position_html
from games.review import graph
from games.review.commentary import Commentary
from games.rules import Exchange, Move, Play, View
from games.table import words
from games.table.board import Advice
from games.table.parts import render_compact


def parts_at(commentary: Commentary, moves: int, viewpoint: Viewpoint) -> dict[str, SafeString]:
    replay, review = commentary.replay, commentary.review
    decision = review.decisions[moves] if moves < replay.last else None
    choice = _choice(commentary, decision) if decision else {}
    return {
        "table": position_html(replay, moves, viewpoint, _notes(commentary, moves, viewpoint)),
        "options": _part("options", **choice),
        "unseen": _part("unseen", **choice),
        "cursor": _part("cursor", x=graph.across(review.chances, moves)),
    }


def _notes(commentary: Commentary, moves: int, viewpoint: Viewpoint) -> Notes:
    """A mistake is explained before it is made, and a turning point after."""
    replay, review, narrator = commentary.replay, commentary.review, commentary.narrator
    mistakes = review.mistakes
    mistake = next((one for one in mistakes if one.number == moves + 1), None)
    point = next((one for one in review.turning_points if one.number == moves), None)
    # A player goes through one seat's mistakes, at first their own. A stranger sees everyone's.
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


def _choice(commentary: Commentary, decision: Decision) -> dict[str, Any]:
    view = commentary.replay.view_of(decision.seat, decision.number - 1)
    made, unseen = on_first_like_pig(decision.move, view), unseen_cards(view)
    chances, could_win = dict(decision.options), winning_move(view) is not None
    lag = max(chances.values(), default=0) - chances.get(made, 1)
    return {
        "name": commentary.narrator.names[decision.seat],
        "is_you": decision.seat == commentary.you,
        "rows": [
            _row(commentary, option, view)
            | {
                "is_made": option.move == made,
                "wins": could_win and wins_this_turn(option.move, view),
            }
            for option in decision.options
        ],
        # The review wants a second network to agree before it calls a move a mistake.
        "is_excused": decision.verdict is Verdict.SOUND and lag >= NOISE,
        "is_mistake": decision.better is not None,
        "unseen": [(card, words.CARD_NAMES[card], unseen[card]) for card in view.ruleset.cards],
    }


def _row(commentary: Commentary, option: Option, view: View) -> dict[str, Any]:
    move = option.move
    target = move.target if isinstance(move, Play) else None
    return {
        "cards": move.cards,
        "is_exchange": isinstance(move, Exchange),
        "pig": target and view.pigs[target[0]][target[1]],
        "owner": target and target[0],
        "changes": " ".join(_pigs_changed(move, view)),
        "words": words.choice(move, view, commentary.narrator.names, reader=commentary.you),
        "percent": round(option.chance * 100),
    }


def _pigs_changed(move: Move, view: View) -> list[str]:
    return [
        f"{seat}-{index}"
        for seat, row in enumerate(view.pigs_after(move))
        for index, pig in enumerate(row)
        if pig != view.pigs[seat][index]
    ]


def _part(partial_name: str, /, **context: object) -> SafeString:
    return render_compact(f"review/parts.html#{partial_name}", context)
