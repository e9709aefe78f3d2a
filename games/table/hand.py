"""Renders the viewer's cards with their legal targets, so the browser needs no game rules."""

from functools import lru_cache

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from games.rules import HAND_SIZE, Card, Move, Play, View
from games.table.parts import part
from games.table.words import CARD_NAMES

Plays = tuple[Play, ...]

WARNINGS_ON_OWN_PIG = {Card.LIGHTNING: "ownBarn"}


def hand_html(view: View, only: tuple[Move, ...] | None = None) -> SafeString:
    """A lesson passes `only`, its own moves. A card that it holds back is marked "later"."""
    language, legal = get_language(), [move for move in view.legal if isinstance(move, Play)]
    if not legal:  # Most hands are waiting for their turn, and need none of the work below.
        return SafeString("".join(_card(language, card, (), False, "") for card in view.hand))
    cards = []
    for card in view.hand:
        fitting = tuple(play for play in legal if play.card is card)
        plays = tuple(play for play in fitting if play in only) if only else fitting
        alike, later = _are_alike(view, plays), bool(fitting and not plays)
        cards.append(_card(language, card, plays, alike, _warnings(view, plays), later=later))
    return SafeString("".join(cards))


def actions_html(view: View, only: tuple[Move, ...] | None = None) -> SafeString:
    return part(
        "actions",
        get_language(),
        waits=False,
        one_at_a_time=view.ruleset.most_to_exchange(view.hand) < HAND_SIZE,
        must_play=bool(only and all(isinstance(move, Play) for move in only)),
    )


def _are_alike(view: View, plays: Plays) -> bool:
    """Whether all the targets are equivalent: one player's pigs, all in the same state."""
    places = [play.target for play in plays if play.target]
    return len({(seat, view.pigs[seat][index]) for seat, index in places}) == 1


def _warnings(view: View, plays: Plays) -> str:
    """List the pigs where a play needs an "Are you sure?", as "seat-pig:key of the question"."""
    return " ".join(f"{_place(play)}:{why}" for play in plays if (why := _warning(view, play)))


def _warning(view: View, play: Play) -> str:
    if play.seat == view.seat:
        return WARNINGS_ON_OWN_PIG.get(play.card, "")
    if play.seat is not None and view.winner_after(play) == play.seat:
        return "rivalWins"
    return ""


def _place(play: Play) -> str:
    return f"{play.seat}-{play.pig}"


@lru_cache(maxsize=1024)
def _card(
    language: str, card: Card, plays: Plays, alike: bool, warnings: str, *, later: bool = False
) -> SafeString:
    places = [_place(play) for play in plays if play.target]
    return part(
        "card",
        language,
        card=card,
        name=CARD_NAMES[card],
        playable=bool(plays),
        targets=" ".join(places),
        any_target=places[0] if alike else "",
        warnings=warnings,
        later=later,
    )
