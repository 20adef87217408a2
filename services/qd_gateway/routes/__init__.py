"""The operations' own routes, and the few that are no operation: events, signing in, health and pages."""
