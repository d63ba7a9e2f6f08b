"""Lessons, and rooms in which a class guesses before it sees the prediction."""
