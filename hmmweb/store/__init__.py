"""What the data folder holds: links, users' models and corrections."""
