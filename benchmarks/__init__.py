"""Benchmarks, which print figures beside peers. None of them is a test."""
