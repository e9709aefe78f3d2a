"""Renders what a seat could have done at one position, and the cards that it had not seen.

One response lists hundreds of possible moves, so their HTML is joined from cached pieces for speed.
"""

from functools import partial

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from games.bots.review import Decision, Verdict
from games.bots.review.result import NOISE
from games.bots.sight import on_first_like_pig, unseen_cards, winning_move, wins_this_turn
from games.review.commentary import Commentary
from games.rules import Exchange, Move, Play, View
from games.table import words
from games.table.parts import part, render_compact

TEMPLATE = "review/options.html"
_cached = partial(part, template=TEMPLATE)


def parts(commentary: Commentary, decision: Decision | None) -> dict[str, SafeString]:
    """Render the options for the move that `decision` judges. The last position passes None."""
    if decision is None:
        return {"options": _render("options"), "unseen": _render("unseen")}
    view = commentary.replay.view_of(decision.seat, decision.number - 1)
    made, options = on_first_like_pig(decision.move, view), dict(decision.options)
    could_win, unseen = winning_move(view) is not None, unseen_cards(view)
    rows: list[str] = []
    for move, chance in options.items():
        figure = _cached(
            "chance",
            get_language(),
            percent=None if could_win and wins_this_turn(move, view) else round(chance * 100),
            is_best=not rows,
            is_made=move == made,
        )
        looks = "" if move != made else "made wrongly" if decision.better else "made"
        rows.append(f'<li class="{looks}">{_button(commentary, move, view, figure)}</li>')
    counts = (
        _cached(
            "unseen_card",
            get_language(),
            card=card,
            name=words.CARD_NAMES[card],
            count=unseen[card],
        )
        for card in view.ruleset.cards
    )
    whose = {
        "name": commentary.narrator.names[decision.seat],
        "is_you": view.seat == commentary.you,
    }
    # A move is a mistake only if a second network agrees. So the move made can trail the best one
    # in this list and still be sound, in which case the page says why (`is_excused`).
    lag = max(options.values(), default=0) - options.get(made, 1)
    is_excused = decision.verdict is Verdict.SOUND and lag >= NOISE
    return {
        "options": _render("options", rows=SafeString("".join(rows)), **whose),
        "unseen": _render(
            "unseen", counts=SafeString("".join(counts)), is_excused=is_excused, **whose
        ),
    }


def _button(commentary: Commentary, move: Move, view: View, figure: SafeString) -> str:
    target = move.target if isinstance(move, Play) else None
    changes = " ".join(
        f"{seat}-{index}"
        for seat, row in enumerate(view.pigs_after(move))
        for index, pig in enumerate(row)
        if pig != view.pigs[seat][index]
    )
    pictures = _cached(
        "pictures",
        get_language(),
        cards=move.cards,
        is_exchange=isinstance(move, Exchange),
        pig=target and view.pigs[target[0]][target[1]],
        owner=target and target[0],
    )
    said = words.choice(move, view, commentary.narrator.names, reader=commentary.you)
    return (
        f'<button type="button" data-option data-cards="{" ".join(move.cards)}" '
        f'data-pigs="{changes}">{pictures}<span class="words">{said}</span>{figure}</button>'
    )


def _render(name: str, /, **context: object) -> SafeString:
    return render_compact(f"{TEMPLATE}#{name}", context)
