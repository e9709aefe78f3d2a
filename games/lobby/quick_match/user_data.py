from accounts.models import User
from accounts.user_data import UserData
from games.lobby.quick_match import queue
from games.models import Ticket


class SearchData(UserData):
    """A ticket lasts minutes, so it is not in the download."""

    models = (Ticket,)
    keeps_guests = ("ticket",)

    def delete(self, user: User) -> None:
        queue.drop_ticket(user=user)
