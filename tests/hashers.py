from accounts.hashers import PasswordHasher


class QuickHasher(PasswordHasher):
    """The real algorithm, so that a real server reads these hashes, with one round."""

    iterations = 1
