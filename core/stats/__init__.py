"""Agreement, correlation and significance."""
