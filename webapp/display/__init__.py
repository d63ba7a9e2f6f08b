"""From scored words to what a page shows of them."""
