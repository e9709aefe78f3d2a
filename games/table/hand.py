"""Renders the viewer's cards, each listing its legal targets for the browser to highlight."""

from functools import lru_cache

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from games.rules import Card, Play, View
from games.table.parts import part
from games.table.words import CARD_NAMES

Places = tuple[tuple[int, int], ...]


def hand_html(view: View) -> SafeString:
    targets: dict[Card, Places] = {}
    for move in view.legal:
        if isinstance(move, Play):
            targets.setdefault(move.card, ())
            if move.target:
                targets[move.card] += (move.target,)
    language = get_language()
    return SafeString(
        "".join(
            _card(language, card, targets.get(card), _are_alike(view, targets.get(card, ())))
            for card in view.hand
        )
    )


def _are_alike(view: View, places: Places) -> bool:
    """Whether the choice makes no difference: one player's pigs, all in the same state."""
    return len({(seat, view.pigs[seat][index]) for seat, index in places}) == 1


@lru_cache(maxsize=1024)
def _card(language: str, card: Card, targets: Places | None, alike: bool) -> SafeString:
    """`targets` is None for a card that cannot be played, and empty for one that needs no pig."""
    places = [f"{seat}-{index}" for seat, index in targets or ()]
    return part(
        "card",
        language,
        card=card,
        name=CARD_NAMES[card],
        playable=targets is not None,
        targets=" ".join(places),
        any_target=places[0] if alike else "",
    )
