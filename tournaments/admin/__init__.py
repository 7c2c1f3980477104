from tournaments.admin.tournaments import TournamentAdmin

__all__ = ["TournamentAdmin"]
