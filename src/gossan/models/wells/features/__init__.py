"""What a log classifier sees of a well: its curves, their windows, and the wells nearby."""
