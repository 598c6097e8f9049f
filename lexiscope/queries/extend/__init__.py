"""The query `extend`, which predicts a user's own scales for words that nobody rated."""
