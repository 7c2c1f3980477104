"""Checks a game without trusting whoever wrote it down. Pure: no Django, no database and no clock."""

from games.audit.checking import Checked, check_events
from games.audit.faults import Fault, Unreadable

__all__ = ["Checked", "Fault", "Unreadable", "check_events"]
