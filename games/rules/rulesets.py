from games.rules.classic import CLASSIC
from games.rules.pretty import PRETTY
from games.rules.ruleset import Ruleset

RULESETS: dict[str, Ruleset] = {ruleset.name: ruleset for ruleset in (CLASSIC, PRETTY)}
