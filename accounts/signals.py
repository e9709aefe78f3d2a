from django.dispatch import Signal

# Sent with `user`, inside the transaction, when the name or face that others see has changed.
appearance_changed = Signal()

# Sent with `guest` and `user` when a guest's browser has signed in to an account that existed.
guest_signed_in = Signal()
