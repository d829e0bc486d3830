"""This package has the locks and child processes for work that a request does not do itself.

Three schedulers use them. `jobs.queue` trains models in processes that outlive the server.
`labelling.queues` keeps a learner while somebody labels. `store.work` works on an opened file for
as long as the file is open.
"""
