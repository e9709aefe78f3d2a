"""Renders the viewer's cards, each listing its legal targets for the browser to highlight."""

from functools import lru_cache

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from games.rules import Card, Play, View
from games.table.parts import part
from games.table.words import CARD_NAMES


def hand_html(view: View) -> SafeString:
    targets: dict[Card, list[str]] = {}
    for move in view.legal:
        if isinstance(move, Play):
            pigs = targets.setdefault(move.card, [])
            if move.target:
                pigs.append(f"{move.seat}-{move.pig}")
    language = get_language()
    return SafeString(
        "".join(
            _card(language, card, card in targets, " ".join(targets.get(card, ())))
            for card in view.hand
        )
    )


@lru_cache(maxsize=1024)
def _card(language: str, card: Card, playable: bool, targets: str) -> SafeString:
    name = CARD_NAMES[card]
    return part("card", language, card=card, name=name, playable=playable, targets=targets)
