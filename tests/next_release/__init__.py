"""An app that stands for a later release: it adds two migrations to the site."""
