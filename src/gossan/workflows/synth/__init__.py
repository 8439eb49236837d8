"""Jobs that make up data with known truth, and the demo."""
