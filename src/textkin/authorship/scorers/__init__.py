"""Which of the candidates? Methods that score a text for each of them."""
