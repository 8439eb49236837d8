"""Where to put sections and level plans, and what they cut."""
