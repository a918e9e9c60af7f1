"""The web console at /admin: pages and forms over the admin feature."""
