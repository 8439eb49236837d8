"""One module per job: settings in, result folder out."""
