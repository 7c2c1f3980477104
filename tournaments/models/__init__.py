from tournaments.models.arranging import TableNote, TimeAnswer, TimeProposal
from tournaments.models.audit import AuditRun
from tournaments.models.calendar import CalendarEvent
from tournaments.models.dispute import Comment, Dispute, Ruling
from tournaments.models.entry import Entry, Penalty
from tournaments.models.invitation import Invitation
from tournaments.models.journal import JournalEntry
from tournaments.models.kept import KeptValue
from tournaments.models.league import League, LeagueLogo, Role, Staff
from tournaments.models.log import LogHead, LogLine
from tournaments.models.play import Round, Side, Table, TableGame
from tournaments.models.proof import KeptProof, ProofPiece
from tournaments.models.rating import BoardResult, Rating, RatingChange
from tournaments.models.repeat import Repeat, RepeatCopy
from tournaments.models.report import Report, ScorePad
from tournaments.models.season import Division, DivisionMember, Season
from tournaments.models.tournament import Announcement, Stage, Tournament
from tournaments.models.webhook import Delivery, Webhook, WebhookCursor
from tournaments.models.wishes import ApartPair, Away

__all__ = [
    "Announcement",
    "ApartPair",
    "AuditRun",
    "Away",
    "BoardResult",
    "CalendarEvent",
    "Comment",
    "Delivery",
    "Dispute",
    "Division",
    "DivisionMember",
    "Entry",
    "Invitation",
    "JournalEntry",
    "KeptProof",
    "KeptValue",
    "League",
    "LeagueLogo",
    "LogHead",
    "LogLine",
    "Penalty",
    "ProofPiece",
    "Rating",
    "RatingChange",
    "Repeat",
    "RepeatCopy",
    "Report",
    "Role",
    "Round",
    "Ruling",
    "ScorePad",
    "Season",
    "Side",
    "Staff",
    "Stage",
    "Table",
    "TableGame",
    "TableNote",
    "TimeAnswer",
    "TimeProposal",
    "Tournament",
    "Webhook",
    "WebhookCursor",
]
