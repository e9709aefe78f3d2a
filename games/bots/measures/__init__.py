"""How good the bots and the review are, in figures that can be measured again."""
