"""From a quote's cells to a full recipe: finding its products, drafting, and completing a draft."""
