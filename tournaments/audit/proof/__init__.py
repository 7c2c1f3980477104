"""`tongist-bundle/2`: a log with its records, and how one is checked and told."""
