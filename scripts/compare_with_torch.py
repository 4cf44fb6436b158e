"""Check the local judges' 8-bit graphs against the same checkpoints in float32 `transformers`.

    python scripts/compare_with_torch.py CLAIMS.jsonl [--first N]

Needs torch and transformers beside VerifyMe, so use an environment of its own.
"""

import argparse
import itertools
import json
import sys
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, AutoTokenizer

from oracle.judges.local.catalog import JUDGE_MODELS, Model
from oracle.judges.local.runtime import T5_QUESTION, load

MAX_MEAN_GAP = 0.03


def reference(model: Model, pairs: list[tuple[str, str]]) -> list[list[float]]:
    kind = AutoModelForSeq2SeqLM if model.family == "t5" else AutoModelForSequenceClassification
    tokenizer = AutoTokenizer.from_pretrained(model.repository, revision=model.revision)
    network = kind.from_pretrained(model.repository, revision=model.revision, dtype=torch.float32).eval()

    def logits(premise: str, claim: str) -> torch.Tensor:
        if model.family != "t5":
            return network(**tokenizer(premise, claim, return_tensors="pt")).logits[0]
        inputs = tokenizer(f"{premise}\n\n{T5_QUESTION.format(claim)}", return_tensors="pt")
        answers = [tokenizer.encode(word)[0] for word in ("Yes", "It", "No")]
        return network(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0, answers]

    with torch.inference_mode():
        return [logits(*pair).tolist() for pair in pairs]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--first", type=int, default=20)
    arguments = parser.parse_args()
    with arguments.claims.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in itertools.islice(lines, arguments.first)]
    pairs = [(" ".join(found["text"] for found in row["evidence"])[:1000], row["claim"]) for row in rows]
    worst = 0.0
    for model in JUDGE_MODELS:
        logits = [[load(model, offline=False).logits(*pair) for pair in pairs], reference(model, pairs)]
        ours, theirs = torch.tensor(logits).softmax(-1).numpy()
        gaps = np.abs(ours - theirs).max(axis=1)
        same = (ours.argmax(axis=1) == theirs.argmax(axis=1)).sum()
        print(f"{model.name}: same label {same}/{len(pairs)}, gap {gaps.mean():.3f} (most {gaps.max():.3f})")
        worst = max(worst, float(gaps.mean()))
    return int(worst > MAX_MEAN_GAP)


if __name__ == "__main__":
    sys.exit(main())
