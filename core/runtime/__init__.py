"""Settings, errors, limits, background jobs and sharding."""
