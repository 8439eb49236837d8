"""Jobs that check, desurvey and composite drill holes."""
