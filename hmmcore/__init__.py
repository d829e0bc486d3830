"""Hidden Markov models for Chinese words and named entities."""
