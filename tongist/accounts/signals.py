from django.dispatch import Signal

# Sent inside the transaction that changed `User.name`, with `account` and the name that it `was`.
renamed = Signal()
