"""Kinds of line. A line stores facts, and its kind words them when it is read."""

from typing import TYPE_CHECKING, ClassVar, TypeVar

if TYPE_CHECKING:
    from games.inbox.models import Notification

KINDS: dict[str, "Kind"] = {}


class Kind:
    """Subclass it in the feature that posts such lines, and decorate the class with `register`."""

    name: ClassVar[str]  # Stored in every line, so it must not change.
    icon: ClassVar[str]  # In art/icons.svg.
    # It asks something of the reader: it is counted until it is withdrawn, and cannot be dismissed.
    # Any other line is counted until the inbox is opened.
    needs_action: ClassVar[bool] = False
    # It cannot wait: every open page shows it at the top, with a sound.
    urgent: ClassVar[bool] = False
    # A template of buttons for the line, which it gets as `line`.
    buttons: ClassVar[str] = ""

    def text(self, line: "Notification") -> str:
        """One plain sentence in the active language. Pass names through `isolated`."""
        raise NotImplementedError

    def url(self, line: "Notification") -> str:
        """The page that the line leads to, if any."""
        return line.match.get_absolute_url() if line.match else ""


K = TypeVar("K", bound=type[Kind])


def register(kind: K) -> K:
    KINDS[kind.name] = kind()
    return kind


def isolated(text: object) -> str:
    """Keep users' text from changing the direction of its sentence, as <bdi> does in HTML."""
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
