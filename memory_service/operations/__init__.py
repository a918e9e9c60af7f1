"""Running the service: background work, health, metrics, backups."""
