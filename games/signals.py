from django.dispatch import Signal

# Sent with `game` inside the transaction that ends it. A receiver may enqueue a task, and must lock nothing.
game_ended = Signal()

# Sent with `lateness`, the time since the deadline, inside the transaction that applies a timeout.
clock_expired = Signal()
