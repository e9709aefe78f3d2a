from django.dispatch import Signal

# Sent with `user`, inside the transaction, when the user's name or avatar has changed.
appearance_changed = Signal()

# Sent with `user` and `other`, inside the transaction, when the user has blocked the other.
block_added = Signal()

# Sent with `user`, `other` and `since` (when the block began), inside the transaction, when the
# user no longer blocks the other.
block_lifted = Signal()

# Sent with `user` when they are about to be shown a new recovery code.
recovery_code_issued = Signal()

# Sent with `succession`, inside the transaction, when one user replaces another in the same browser
# or seat, as when a guest signs in to an account.
succeeded = Signal()
