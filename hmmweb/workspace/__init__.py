"""What a visitor works on: a text, its options and its files, as a request gives them."""
