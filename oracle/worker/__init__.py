"""The unattended worker.

`loop` is its schedule. `intake` queues a feed's posts, `workflows` takes each through `steps`,
`delivery` sends the replies that those leave in the ledger, and `reporting` tells the operator.
"""
