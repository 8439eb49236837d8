"""Jobs that map a geochemical survey."""
