from accounts.models import User
from games.inbox import services as inbox
from games.moderation.inbox_kinds import GraveCase, PassedUp
from games.moderation.models import Case
from games.moderation.services import rights


def tell_staff(case: Case, *, sender: User | None = None) -> None:
    """If the case is serious or escalated, notify the staff who may decide it."""
    if not (case.is_grave or case.passed_up):
        return
    deciders = [staff for staff in rights.impartial_staff(case) if staff != sender]
    if case.passed_up:
        deciders = [staff for staff in deciders if staff.is_superuser]
    inbox.post(
        PassedUp if case.passed_up else GraveCase,
        to=[staff.pk for staff in deciders],
        about=case,
        facts={"case": case.pk, "kind": case.kind},
    )


def withdraw(case: Case) -> None:
    inbox.withdraw(GraveCase, PassedUp, about=case)


def withdraw_from(user: User) -> None:
    inbox.remove(user.inbox.filter(kind_name__in=[GraveCase.name, PassedUp.name]))
