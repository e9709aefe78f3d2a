"""Renders the viewer's cards with their legal targets, so the browser needs no game rules."""

from functools import lru_cache

from django.utils.safestring import SafeString

from games.rules import HAND_SIZE, Card, Cards, Move, Play, View
from games.rules.legal import plays_of
from games.table import frames
from games.table.parts import part
from games.table.words import CARD_NAMES

WARNINGS_ON_OWN_PIG = {Card.LIGHTNING: "ownBarn"}


@lru_cache(maxsize=512)
def waiting_hand(cards: Cards, language: str) -> SafeString:
    """Render the hand of a player who is not on turn, so can play none of it."""
    return _hand("".join(_card(card, language) for card in cards), language)


def hand_on_turn(
    view: View, language: str, only: tuple[Move, ...] | None = None
) -> tuple[SafeString, SafeString]:
    """Render the hand of the player on turn, and its buttons. `only` limits a lesson's moves."""
    cards = {card: _card_on_turn(card, view, language, only) for card in set(view.hand)}
    return _hand("".join(cards[card] for card in view.hand), language), part(
        "actions",
        language,
        waits=False,
        one_at_a_time=view.ruleset.most_to_exchange(view.hand) < HAND_SIZE,
        must_play=bool(only and all(isinstance(move, Play) for move in only)),
    )


def _hand(cards: str, language: str) -> SafeString:
    return frames.hand(part("hand_label", language), cards)


def _card_on_turn(card: Card, view: View, language: str, only: tuple[Move, ...] | None) -> str:
    assert view.seat is not None
    legal = plays_of(card, view.pigs, view.seat, view.ruleset)
    plays = [play for play in legal if play in only] if only else legal
    if not plays:
        return _card(card, language, later=bool(legal))  # `later`: legal, but the lesson bars it.
    places, kinds, warnings = [], set(), []
    for play in plays:
        if play.seat is not None and play.pig is not None:
            places.append(place := f"{play.seat}-{play.pig}")
            kinds.add((play.seat, view.pigs[play.seat][play.pig]))
            if question := _question(view, play):
                warnings.append(f"{place}:{question}")
    return _card(
        card,
        language,
        playable=True,
        targets=" ".join(places),
        # If the targets are one player's pigs, all in the same state, the page need not ask which.
        any_target=places[0] if len(kinds) == 1 else "",
        warnings=" ".join(warnings),
    )


def _question(view: View, play: Play) -> str:
    """Return the key of the "Are you sure?" that this play needs, if it needs one."""
    if play.seat == view.seat:
        return WARNINGS_ON_OWN_PIG.get(play.card, "")
    return "rivalWins" if view.winner_after(play) == play.seat else ""


# `part` has its own cache, but each lookup there hashes the card's name, a lazy string, which
# translates it. This cache avoids that cost.
@lru_cache(maxsize=1024)
def _card(card: Card, language: str, **marks: bool | str) -> SafeString:
    return part("card", language, card=card, name=CARD_NAMES[card], **marks)
