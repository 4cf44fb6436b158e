"""The rules on claims, evidence, ballots, verdicts, records and reports. Pure: no I/O."""
