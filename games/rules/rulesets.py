from games.rules.classic import CLASSIC
from games.rules.pretty import PRETTY
from games.rules.ruleset import Ruleset

RULESETS: dict[str, Ruleset] = {ruleset.name: ruleset for ruleset in (CLASSIC, PRETTY)}
SEAT_COUNTS = tuple(sorted({size for ruleset in RULESETS.values() for size in ruleset.seat_counts}))
