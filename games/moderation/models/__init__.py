from games.moderation.models.audit import Action, AuditEntry
from games.moderation.models.case import Case, Report
from games.moderation.models.clearance import Clearance
from games.moderation.models.held_name import HeldName
from games.moderation.models.note import Note

__all__ = ["Action", "AuditEntry", "Case", "Clearance", "HeldName", "Note", "Report"]
