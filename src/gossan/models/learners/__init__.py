"""The learners that rock types and well logs share. Each is kept as plain arrays."""
