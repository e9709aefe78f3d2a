"""The farm path: its map, starting a stage, and stars. games.stages has the stages themselves."""
