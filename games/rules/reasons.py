"""Error messages that the site can translate, although the rules know nothing of Django."""

from typing import Self


def gettext_noop(message: str) -> str:
    """Marks a message for `makemessages`, and leaves it in English."""
    return message


class Reason(str):
    """An English message that keeps its template and values, to be filled in again in Persian."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, **values: object) -> Self:
        reason = super().__new__(cls, template % values if values else template)
        reason.template, reason.values = template, values
        return reason
