"""Translates the errors in an invalid match record (BadRecord) into the reader's language."""

from django.utils.text import Truncator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.rules import BadRecord
from games.rules.reader import BROKEN_JSON, MORE_FOLLOWS
from games.rules.reasons import Reason
from khouki_site.common.persian import local_digits

LONGEST_VALUE = 40
_REWORDED = {
    MORE_FOLLOWS: _(
        "more follows the record at line %(line)s, column %(column)s: open one record at a time"
    ),
    BROKEN_JSON: _("the JSON is broken at line %(line)s, column %(column)s"),
}


def explained(error: BadRecord) -> str:
    reason = _translated(error.reason)
    if error.move is None:
        return reason
    values = {"number": local_digits(error.move), "reason": reason}
    return gettext("move %(number)s: %(reason)s") % values


def _translated(reason: str) -> str:
    if not isinstance(reason, Reason):
        return gettext(reason)
    template = str(_REWORDED.get(reason.template) or gettext(reason.template))
    return template % {name: _shown(name, value) for name, value in reason.values.items()}


def _shown(name: str, value: object) -> str:
    if name == "reason":
        assert isinstance(value, str)
        return _translated(value)
    text = local_digits(value) if isinstance(value, int) else str(value)
    return Truncator(text).chars(LONGEST_VALUE)
