"""From a string to its language, words and sentences."""
