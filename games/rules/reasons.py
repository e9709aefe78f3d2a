"""Lets the site translate the rules' error messages without the rules importing Django."""

from typing import Self


def gettext_noop(message: str) -> str:
    """Marks a message for `makemessages`, and leaves it in English."""
    return message


class Reason(str):
    """An English error message that stores its template and values, so it can be translated."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, **values: object) -> Self:
        reason = super().__new__(cls, template % values if values else template)
        reason.template, reason.values = template, values
        return reason
