"""Made-up projects with known truth."""
