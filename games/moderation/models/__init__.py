from games.moderation.models.audit import Action, AuditEntry
from games.moderation.models.case import Case, Report

__all__ = ["Action", "AuditEntry", "Case", "Report"]
