from contextlib import suppress

from accounts.models import User
from accounts.user_data import UserData
from games.lobby.quick_match import queue
from games.models import Ticket
from khouki_site.common.refusals import Refused


class SearchData(UserData):
    """Quick match tickets last only minutes, so they are left out of the user's data export."""

    models = (Ticket,)
    keeps_guests = ("ticket",)

    def delete(self, user: User) -> None:
        queue.drop_ticket(user=user)

    def carry_over(self, guest: User, user: User) -> None:
        """Move the guest's search to the account they sign in to, if that account may search."""
        ticket = Ticket.objects.filter(user=guest, match=None).first()
        queue.drop_ticket(user=guest)
        if ticket:
            with suppress(Refused):
                queue.search(user=user, size=ticket.size)
