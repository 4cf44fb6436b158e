"""The `verifyme` command. Heavy imports stay inside the commands, to keep start-up quick."""
