"""What is known before the program runs."""
