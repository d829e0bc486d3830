"""Characters, sentences and tokens, whatever the model."""
