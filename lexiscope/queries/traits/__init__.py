"""What is true of a word, in plain phrases: the queries `properties` and `statements`, and what `contrast` uses."""
