"""The contracts' client, the sender and the embedded chain."""
