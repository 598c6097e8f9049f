"""What is true of a word, in plain phrases. The queries `properties`, `contrast` and `statements` choose from it."""
