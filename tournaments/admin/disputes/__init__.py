"""The queue of disputes, and making a ruling."""
