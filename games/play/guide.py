"""Each card's name and number of copies, for the templates of the rules page."""

from games.rules import CLASSIC, PRETTY, Ruleset
from games.table.words import CARD_NAMES


def _cards_of(ruleset: Ruleset) -> dict[str, dict[str, object]]:
    counts = ruleset.card_counts
    return {card.value: {"name": CARD_NAMES[card], "count": counts[card]} for card in ruleset.cards}


GUIDE_CARDS = _cards_of(CLASSIC)
PRETTY_GUIDE_CARDS = _cards_of(PRETTY)
