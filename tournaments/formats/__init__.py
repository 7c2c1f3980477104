"""Who plays whom, and who is ahead. Pure: no Django, no clock, and chance only from a given seed."""
