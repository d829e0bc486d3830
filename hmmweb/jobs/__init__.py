"""This package checks uploaded corpora and trains models from them, in child processes.

The pages call `submissions`, which has a `checker` read the files and puts a job in the `queue`.
A `trainer` does the job.
"""
