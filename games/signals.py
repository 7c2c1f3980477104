from django.dispatch import Signal

# Sent with `game` inside the transaction that ends it. A receiver may nudge a task, and must lock nothing.
game_ended = Signal()
