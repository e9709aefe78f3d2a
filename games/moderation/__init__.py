"""Reports, the audit log and the moderators' panel."""
