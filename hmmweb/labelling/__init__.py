"""A labelling project has raw sentences, a person's marks, and a model that learns meanwhile.

Requests only read and write rows. All training happens in the `learner`, a process of its own,
which leaves `advice` for the requests to find. A project's `revision` rises with every change, and
`learned` is the revision that its advice comes from.
"""
