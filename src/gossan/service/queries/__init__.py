"""Quick questions about files, models and results, answered in processes of their own."""
