"""What both databases need: transactions, guards, written-out SQL and migrating."""
