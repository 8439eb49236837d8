"""Headers to roles, elements and units; cells to values, missing or censored."""
