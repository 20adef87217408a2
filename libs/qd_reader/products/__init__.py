"""What a workbook offers: `workbook.find_products` finds its products, and `choosing` narrows them."""
