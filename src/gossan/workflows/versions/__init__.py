"""Jobs that register, apply and compare versions of models."""
