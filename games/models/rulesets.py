from django.db import models
from django.utils.translation import gettext_lazy as _

from games.rules import CLASSIC, PRETTY, RULESETS, Ruleset


class RulesetName(models.TextChoices):
    CLASSIC = CLASSIC.name, _("Classic")
    PRETTY = PRETTY.name, _("Pretty pigs")

    @property
    def rules(self) -> Ruleset:
        return RULESETS[self.value]

    @property
    def picture(self) -> str:
        return f"art/ruleset-{self.value}.svg"
