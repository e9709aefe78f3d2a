"""All changes to a match go through this package, whether from views, consumers or jobs."""
