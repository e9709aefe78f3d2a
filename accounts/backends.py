from typing import Any

from django.contrib.auth.backends import ModelBackend

from accounts.models import User


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        # Raw SQL skips the cost of building an ORM query on every request and socket connection.
        found = User.objects.raw("SELECT * FROM accounts_user WHERE id = %s", [user_id])
        return next(filter(self.user_can_authenticate, found), None)
