import re
from dataclasses import dataclass

import pytest
from django.core.management import call_command

from games.offline import assets, exports
from games.rules import CLASSIC, Card, Pig
from games.rules.classic import Classic


@pytest.mark.parametrize("name", ["exported/rulesets.js", "exported/expert.js"])
def test_the_stored_export_is_current(name):
    is_current = assets.content_of(name).decode() == exports.modules()[name]
    assert is_current, "Run `make exports`"


def test_the_command_writes_them(settings, tmp_path):
    settings.STATICFILES_DIRS = [tmp_path]
    (tmp_path / "exported").mkdir()
    call_command("export_offline")
    written = {f"exported/{file.name}": file.read_text() for file in tmp_path.glob("*/*")}
    assert written == exports.modules()


@dataclass(frozen=True)
class OwnBarnsAreSafe(Classic):
    def can_take(self, pig, card, *, own):
        return super().can_take(pig, card, own=own) and not (own and card is Card.LIGHTNING)


@dataclass(frozen=True)
class RainSparesNobody(Classic):
    def apply_untargeted(self, pig, card):
        return pig if pig.door else pig._replace(dirty=False)


@dataclass(frozen=True)
class OneCleanPigIsAllowed(Classic):
    def to_go(self, row):
        return {way: max(left - 1, 0) for way, left in super().to_go(row).items()}


@dataclass(frozen=True)
class BarnsAreFree(Classic):
    def moves_again(self, hand, move, kept):
        return bool(kept) and move.cards == (Card.BARN,)


@pytest.mark.parametrize(
    ("changed", "table"),
    [
        (OwnBarnsAreSafe, "targeted"),
        (RainSparesNobody, "untargeted"),
        (OneCleanPigIsAllowed, "toGo"),
        (BarnsAreFree, "hands"),
    ],
)
def test_a_rule_that_changes_in_python_changes_the_export(changed, table):
    assert exports.rules(changed())[table] != exports.rules(CLASSIC)[table]


@pytest.mark.parametrize("name", ["referee", "match"])
def test_the_referee_names_no_card_and_no_trait(name):
    source = assets.content_of(f"js/offline/{name}.js").decode()
    assert set(re.findall(r"\w+", source)) & {*Card, *Pig._fields} == set()
