"""A match as one viewer sees it, and its fragments. Games come in only as seats' views."""
