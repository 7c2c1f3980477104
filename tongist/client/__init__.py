"""A client for a Tongist server's API. It needs no Django, settings or data folder. See docs/bots.md."""

from tongist.client.client import Client
from tongist.client.errors import IllegalMove, Refused, StaleView, TongistError, Unreachable
from tongist.client.shapes import Accepted, Event, Listed, Move, Notice, Receipt, Strategy, View

__all__ = [
    "Accepted",
    "Client",
    "Event",
    "IllegalMove",
    "Listed",
    "Move",
    "Notice",
    "Receipt",
    "Refused",
    "StaleView",
    "Strategy",
    "TongistError",
    "Unreachable",
    "View",
]
