"""The action forms on a detail page, prefilled so that a routine decision needs no typing."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.models import Sanction, User
from accounts.reasons import StockReason
from games.moderation.models import Action, Case
from games.moderation.panel.forms import LENGTHS
from games.moderation.services import rights
from games.moderation.services.subjects import REPAIRS, SANCTIONS, WITH_A_LENGTH, ReportSubject

EFFECTS = {
    Action.DISMISS: _("Closes the case. The player is told nothing."),
    Action.WARN: _("The player sees it on every page until they have read it."),
    Action.MUTE: _("The player can still play, but can send nothing in chat."),
    Action.RENAME: _("The name is hidden at once, and the player must pick another."),
    Action.BAN: _("The player leaves every match at once, and can neither play nor chat."),
    Action.HIDE: _("They vanish from the table, on open pages too."),
    Action.HIDE_RECENT: _("Everything that the player sent in the last 24 hours vanishes."),
    Action.END_MATCH: _("For a match that is stuck. Nobody wins, and no rating changes."),
    Action.ANNUL: _("Everyone gets back the points that this match gave or took."),
    Action.ANNUL_PAIR: _(
        "Every rated match that these two played together is annulled, for everyone who sat at it."
    ),
    Action.CLEAR_PAIR: _("The pair leaves the desk. Only their later matches can bring it back."),
    Action.RETITLE: _("The new name shows at once. If you give none, it gets a plain one."),
    Action.CALL_OFF: _(
        "Its matches stop, and the standings are final. "
        "A weekly series ends with the one that is waiting."
    ),
    Action.RENAME_ROOM: _("The new name shows at once. If you give none, it gets a plain one."),
    Action.CLOSE_ROOM: _(
        "Nobody can enter it, and its members lose its chat and scores. "
        "A game under way is played out. You can reopen it."
    ),
    Action.REOPEN_ROOM: _("Its members get it back as it was, with the same link."),
    Action.LIFT: _(
        "It ends now, and so does every copy that followed its browser. "
        "Messages that were hidden along with it come back."
    ),
    Action.UPHOLD: _("The sanction stays, and cannot be appealed again."),
    Action.APPOINT: _("The player can enter this panel and decide cases."),
    Action.RELIEVE: _("The panel closes to them at once. Their account stays."),
    Action.FACTOR_OFF: _(
        "For a lost phone. It signs them out everywhere. "
        "Make sure first that it is really them who asks."
    ),
}
REASONS_FOR_ACTIONS = {
    Action.DISMISS: StockReason.NO_RULE_BROKEN.label,
    Action.CLEAR_PAIR: StockReason.NO_RULE_BROKEN.label,
    Action.ANNUL_PAIR: StockReason.THROWING.label,
    Action.RENAME: StockReason.NAME.label,
    Action.RETITLE: StockReason.NAME.label,
    Action.RENAME_ROOM: StockReason.NAME.label,
    Action.END_MATCH: StockReason.STUCK.label,
    Action.LIFT: StockReason.LIFTED.label,
    Action.UPHOLD: StockReason.UPHELD.label,
}
REASONS_FOR_CASES = {
    Case.Kind.MESSAGE: StockReason.MESSAGES.label,
    Case.Kind.NAME: StockReason.NAME.label,
    Case.Kind.TOURNAMENT: StockReason.NAME.label,
    Case.Kind.ROOM: StockReason.NAME.label,
    Case.Kind.ABUSE: StockReason.ABUSE.label,
    Case.Kind.STALLING: StockReason.STALLING.label,
    Case.Kind.LEAVING: StockReason.LEAVING.label,
    Case.Kind.THROWING: StockReason.THROWING.label,
}


class Alike(NamedTuple):
    """Another of the player's active sanctions, of the same kind as the one to give or lift."""

    sanction: Sanction
    may_lift: bool = False
    is_kept: bool = False


@dataclass(frozen=True)
class Offer:
    action: Action
    effect: Any
    reason: Any
    player_reads_it: bool
    lengths: list[tuple[str, Any, bool]]  # (value, label, is selected) for each duration option.
    repairs: list[tuple[Action, bool]]
    alike: list[Alike]
    dropped_name: str
    is_open: bool


def offers(staff: User, subject: ReportSubject, posted: QueryDict) -> list[Offer]:
    """The actions that this moderator may take. A rejected form reopens with its input."""
    allowed = [action for action in subject.actions() if rights.may(staff, action, subject.player)]
    return [_offer(staff, action, allowed, subject, posted) for action in allowed]


def _offer(
    staff: User, action: Action, allowed: list[Action], subject: ReportSubject, posted: QueryDict
) -> Offer:
    usual = REASONS_FOR_CASES.get(Case.Kind(subject.case.kind), "") if subject.case else ""
    reason, length = REASONS_FOR_ACTIONS.get(action, usual), "day"
    ticked = [Action.HIDE.value, Action.RETITLE.value, Action.RENAME_ROOM.value]
    if is_open := posted.get("action") == action:
        reason, length = posted.get("reason", ""), posted.get("length", "")
        ticked = posted.getlist("repairs")
    lengths = LENGTHS if action in WITH_A_LENGTH else {}
    repairs = [other for other in allowed if other in REPAIRS and action in SANCTIONS]
    return Offer(
        action=action,
        effect=EFFECTS[action],
        reason=reason,
        player_reads_it=action in SANCTIONS or _is_appealed(subject.sanction),
        lengths=[(key, label, key == length) for key, (label, _length) in lengths.items()],
        repairs=[(repair, repair in ticked) for repair in repairs],
        alike=[
            _alike(staff, subject, other, posted.getlist("keep") if is_open else None)
            for other in subject.alike(action).select_related("user")
        ],
        dropped_name=subject.dropped_name if action == Action.RENAME else "",
        is_open=is_open,
    )


def _alike(staff: User, subject: ReportSubject, other: Sanction, kept: list[str] | None) -> Alike:
    if (lifted := subject.sanction) is None:
        return Alike(other)
    is_kept = _have_separate_cases(lifted, other) if kept is None else str(other.pk) in kept
    return Alike(other, rights.may_decide(staff, ReportSubject.of(other)), is_kept)


def _is_appealed(sanction: Sanction | None) -> bool:
    return sanction is not None and Case.objects.open().against(sanction).exists()


def _have_separate_cases(one: Sanction, other: Sanction) -> bool:
    """Whether the two sanctions came from different cases, and so probably different offences."""
    ids = [sanction.original_id or sanction.pk for sanction in (one, other)]
    return Case.objects.filter(sanction__in=ids).exclude(kind=Case.Kind.APPEAL).count() == 2
