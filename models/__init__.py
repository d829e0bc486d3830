"""The built-in models and their recipe, installed as `hmmcore.models`."""
