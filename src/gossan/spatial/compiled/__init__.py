"""Building blocks for the compiled loops of the other subjects."""
