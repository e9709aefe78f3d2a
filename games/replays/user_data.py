from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from accounts.user_data import UserData
from games.replays.models import RECENT, Candidate


class PickData(UserData):
    """Candidate rows hold no personal data, so they only need deleting when they expire."""

    models = ()

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        return [Candidate.objects.filter(ended_at__lt=now - RECENT)]
