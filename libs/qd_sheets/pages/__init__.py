"""Pages of PDFs and pictures: where their words and rules stand, and the cells that these make."""
