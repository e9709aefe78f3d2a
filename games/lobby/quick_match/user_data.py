from contextlib import suppress

from accounts.models import User
from accounts.user_data import UserData
from games.lobby.quick_match import queue
from games.models import Ticket
from khouki_site.common.refusals import Refused


class SearchData(UserData):
    """A ticket lasts minutes, so it is not in the download."""

    models = (Ticket,)
    keeps_guests = ("ticket",)

    def delete(self, user: User) -> None:
        queue.drop_ticket(user=user)

    def carry_over(self, guest: User, user: User) -> None:
        """The search goes on for the account, if the account may search."""
        ticket = Ticket.objects.filter(user=guest, match=None).first()
        queue.drop_ticket(user=guest)
        if ticket:
            with suppress(Refused):
                queue.search(user=user, size=ticket.size)
