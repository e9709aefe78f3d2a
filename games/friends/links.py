"""Signed personal links, which let people who have not played a user send a friend request."""

import re

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from accounts.models import User
from games.friends.models import Privacy


def path_of(privacy: Privacy) -> str:
    return reverse("friend_link", args=[_token(privacy)])


def owner_of(token: str) -> User | None:
    found = re.fullmatch(r"([0-9]{1,12})-[0-9a-f]+", token)
    owner = User.objects.filter(pk=found[1], is_active=True).first() if found else None
    return owner if owner and constant_time_compare(token, _token(Privacy.of(owner))) else None


def _token(privacy: Privacy) -> str:
    signed = f"{privacy.user.reference}:{privacy.link_version}"
    signature = salted_hmac("khouki.friend-link", signed, algorithm="sha256").hexdigest()
    return f"{privacy.user_id}-{signature[:16]}"
