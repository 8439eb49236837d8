"""Each job's settings. They import nothing heavy, so that help and usage errors are instant."""
