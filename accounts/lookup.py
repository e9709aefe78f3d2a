import re

from django.db.models import Q
from django.db.models.functions import Length
from django.db.models.lookups import Exact

from accounts.models import User
from accounts.names import name_key
from khouki_site.common.persian import any_spelling, fold


def account_named(name: str) -> User | None:
    """The account with this name or, failing that, the only one with a similar spelling."""
    return (
        User.objects.filter(name_key=name_key(name)).first()
        or shown_under_placeholder(name)
        or _only_one_like(name)
    )


def shown_under_placeholder(name: str) -> User | None:
    """Find an account by the placeholder name (ending in its id) that a forced rename gave it."""
    if number := re.search(r"\D([0-9]{1,15})\W*$", fold(name)):
        user = User.objects.filter(pk=int(number[1]), username__endswith=")").first()
        if user and _letters_and_digits(user.username) == _letters_and_digits(name):
            return user
    return None


def _only_one_like(name: str) -> User | None:
    # Compare lengths first, so that the database skips the regex for most rows.
    as_long = Q(Exact(Length("name_key"), len(name_key(name))))
    alike = Q(name_key__regex=f"^{any_spelling(name)}$")
    found = list(User.objects.filter(as_long & alike)[:2])
    return found[0] if len(found) == 1 else None


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))
