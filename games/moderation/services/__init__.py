"""The only code that writes cases, sanctions, blocked words, SiteControls and the audit log."""
