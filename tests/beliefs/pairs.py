"""Pairs of statements, model-labelled: those that cannot both be true, and those that can."""

CONTRADICTIONS = [
    ("The backup is safe.", "The backup is unsafe."),
    ("The API is up.", "The API is down."),
    ("The cache does not expire.", "The cache expires."),
    ("The tower is 330 metres tall.", "The tower is 120 metres tall."),
    ("The capital of Australia is Canberra.", "The capital of Australia is Sydney."),
    ("Exercise strengthens the heart.", "Physical activity weakens cardiac health."),
    ("The shop is open every day.", "The shop closes on Sundays."),
    ("All tests pass.", "Three tests are failing."),
    ("Coffee raises blood pressure.", "Drinking coffee has no effect on blood pressure."),
    ("The database is encrypted.", "The database is stored in plain text."),
    ("Prices rose last year.", "Things got cheaper last year."),
    ("Marie Curie was born in Warsaw.", "Marie Curie was born in Paris."),
]
PARAPHRASES = [
    ("The backup is safe.", "The backup is not at risk."),
    ("The API is up.", "The API is not down."),
    ("The tests pass.", "No test fails."),
    ("The drug is harmless.", "The drug does not cause harm."),
    ("The tower is 330 metres tall.", "The tower has a height of 330 m."),
    ("Exercise strengthens the heart.", "Physical activity is good for cardiac health."),
]
COMPATIBLE = [
    ("Paris is the capital of France.", "Berlin is the capital of Germany."),
    ("The staging database is up.", "The production database is down."),
    ("Server 1 is healthy.", "Server 2 is healthy."),
    ("Marie Curie was born in Warsaw.", "Marie Curie died in France."),
    ("The Danube flows through Vienna.", "The Danube flows through Budapest."),
    ("Water boils at 100 degrees Celsius.", "Water freezes at 0 degrees Celsius."),
    ("Alice works on billing.", "Bob does not work on billing."),
    ("The backup is complete.", "The migration is complete."),
    ("Sales rose in 2021.", "Sales rose in 2022."),
    ("The backup is safe.", "The backup runs every night."),
]
