"""What a player has achieved: totals, the record against each bot, the skill trend, badges."""
