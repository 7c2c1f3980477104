"""Who takes part: entering, leaving, penalties, rosters and invitations."""
