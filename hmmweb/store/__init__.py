"""This package stores links, users' models and opened files in the data folder."""
