"""Places by name: provinces, cities, countries and zones."""
