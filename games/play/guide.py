"""What the template of the rules says about each card."""

from games.rules import CARD_COUNTS
from games.table.words import CARD_NAMES

GUIDE_CARDS = {
    card.value: {"name": CARD_NAMES[card], "count": CARD_COUNTS[card]} for card in CARD_NAMES
}
