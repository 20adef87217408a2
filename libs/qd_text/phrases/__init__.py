"""The phrases of a price table: weight bands, header labels and prices in prose."""
