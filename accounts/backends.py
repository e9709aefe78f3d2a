from typing import Any

from django.contrib.auth.backends import ModelBackend

from accounts.models import User
from khouki_site.common import sql


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> User | None:
        # Plain SQL, because this runs for every request and every new socket.
        found = sql.instances(User, "id = %s", user_id)
        return next(filter(self.user_can_authenticate, found), None)
