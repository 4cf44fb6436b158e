RISES, FLOWS = "The Danube rises in Germany.", "The Danube flows through ten countries."
SOURCE = f"{RISES} {FLOWS}"
ARTICLE = "The Danube rises in Germany. It flows through seven countries. Is it blue? It has 40 bridges."


def by_the_source(asked):
    if asked.claim in SOURCE:
        return {"answer": "TRUE", "confidence": 90, "quotes": [asked.claim], "explanation": "It says so."}
    if "countries" in asked.claim:
        return {"answer": "FALSE", "confidence": 80, "quotes": [FLOWS], "explanation": "There are ten."}
    return {"answer": "UNVERIFIABLE", "confidence": 70, "explanation": "The source is silent."}


def judged(panel):
    return [asked.claim for asked in panel.openai.asked]
