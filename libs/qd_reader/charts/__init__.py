"""Zone charts: `finding.find_charts` tells them by their shape, and `reading.read_charts` reads them."""
