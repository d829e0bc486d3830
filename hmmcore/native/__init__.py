"""This package compiles loops with numba, makes Python's objects for them, and keeps the caches."""
