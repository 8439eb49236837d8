"""Jobs that learn and predict from well logs."""
