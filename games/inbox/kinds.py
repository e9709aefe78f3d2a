"""Notification types. A notification stores only data; its `Kind` builds the text on display."""

from typing import TYPE_CHECKING, ClassVar, TypeVar

if TYPE_CHECKING:
    from games.inbox.models import Notification

KINDS: dict[str, "Kind"] = {}


class Kind:
    """A notification type. Each feature defines subclasses and decorates them with `register`."""

    name: ClassVar[str]  # Stored in `Notification.kind_name`, so it must not change.
    icon: ClassVar[str]  # The id of an icon in art/icons.svg.
    # If true, the notification cannot be dismissed, and counts as unread until it is withdrawn.
    # Other notifications count as unread until the inbox is opened.
    needs_action: ClassVar[bool] = False
    # If true, every open page shows the notification at the top and plays a sound.
    urgent: ClassVar[bool] = False
    # If false, a guest's notification does not move to the account that they sign in to.
    carries_over: ClassVar[bool] = True
    # The template for the notification's buttons. It receives the notification as `line`.
    buttons: ClassVar[str] = ""

    def text(self, line: "Notification") -> str:
        """Return one sentence in the active language. Wrap user-chosen names in `bidi_isolated`."""
        raise NotImplementedError

    def url(self, line: "Notification") -> str:
        return line.match.get_absolute_url() if line.match else ""


K = TypeVar("K", bound=type[Kind])


def register(kind: K) -> K:
    KINDS[kind.name] = kind()
    return kind


def bidi_isolated(text: object) -> str:
    """Keep users' text from changing the direction of its sentence, as <bdi> does in HTML."""
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"
