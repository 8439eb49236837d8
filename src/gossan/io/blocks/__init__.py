"""Block models and variograms, as files."""
