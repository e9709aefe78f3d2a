from django.dispatch import Signal

# Sent with `user`, inside the transaction, when the name or face that others see has changed.
appearance_changed = Signal()
