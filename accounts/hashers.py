from django.contrib.auth.hashers import PBKDF2PasswordHasher

from khouki_site.common import lanes


class PasswordHasher(PBKDF2PasswordHasher):
    """Django's default hasher, but it first returns the database connection to the pool.

    Making or checking a hash calls `encode`, which takes about half a second. Do neither inside a
    transaction, because its connection and locks cannot be released.
    """

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        lanes.release_connection()
        return super().encode(password, salt, iterations)
