"""Preset reasons for moderators' decisions, stored as text in the moderator's language."""

from functools import cache

from django.conf import settings
from django.db.models import TextChoices
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from khouki_site.common.persian import fold


class StockReason(TextChoices):
    NO_RULE_BROKEN = "no_rule_broken", _("No rule was broken.")
    MESSAGES = "messages", _("Hurtful messages in chat")
    NAME = "name", _("A name that is not fit for a family site")
    ABUSE = "abuse", _("Being unkind to other players")
    STALLING = "stalling", _("Keeping the others waiting on purpose")
    LEAVING = "leaving", _("Leaving matches before their end")
    THROWING = "throwing", _("Losing on purpose")
    STUCK = "stuck", _("The match was stuck.")
    LIFTED = "lifted", _("We looked again, and lifted the sanction.")
    UPHELD = "upheld", _("We looked again, and the sanction stands.")


def for_reader(reason: str) -> str:
    """Translate a preset reason into the active language. Any other text is returned unchanged."""
    stock = _by_wording().get(fold(reason))
    return str(stock.label) if stock else reason


@cache
def _by_wording() -> dict[str, StockReason]:
    found: dict[str, StockReason] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found |= {fold(str(reason.label)): reason for reason in StockReason}
    return found
