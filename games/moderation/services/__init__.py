"""The only code that writes cases, sanctions, the word list, the controls and the audit log."""
