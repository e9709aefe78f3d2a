from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from accounts.user_data import UserData
from games.replays.models import RECENT, Candidate


class PickData(UserData):
    """Expires old candidates for recommended replays. They hold no personal data to export."""

    models = ()

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        return [Candidate.objects.filter(ended_at__lt=now - RECENT)]
