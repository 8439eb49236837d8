"""Jobs that learn and predict rock types."""
