from django.contrib.auth.hashers import PBKDF2PasswordHasher

from khouki_site.common import lanes


class PasswordHasher(PBKDF2PasswordHasher):
    """Django's default hasher, which first gives the database connection back to the pool.

    A hash takes about half a second. Making one and checking one both go through `encode`. Do
    neither inside a transaction, whose connection and locks cannot be given back.
    """

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        lanes.release_connection()
        return super().encode(password, salt, iterations)
