"""The one way from texts to their index, which every page, route and command takes.

A `Collection` holds the texts, and a `Method` says how to read them. Reading gives `Mentions`,
which an `Index` lists as entries.
"""
