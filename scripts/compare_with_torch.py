"""Check the local judges' 8-bit graphs against the same checkpoints in float32 `transformers`.

    python scripts/compare_with_torch.py CLAIMS.jsonl TORCH_PYTHON [--first N]

TORCH_PYTHON is the interpreter of an environment with torch and transformers. It must be another
one, as transformers needs an older `tokenizers` than ours.
"""

import argparse
import itertools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

MAX_MEAN_GAP = 0.03


def reference(
    repository: str, revision: str, question: str | None, pairs: list[tuple[str, str]]
) -> list[list[float]]:
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, AutoTokenizer

    kind = AutoModelForSeq2SeqLM if question else AutoModelForSequenceClassification
    tokenizer = AutoTokenizer.from_pretrained(repository, revision=revision)
    network = kind.from_pretrained(repository, revision=revision, dtype=torch.float32).eval()

    def logits(premise: str, claim: str) -> torch.Tensor:
        if not question:
            return network(**tokenizer(premise, claim, return_tensors="pt")).logits[0]
        inputs = tokenizer(f"{premise}\n\n{question.format(claim)}", return_tensors="pt")
        answers = [tokenizer.encode(word)[0] for word in ("Yes", "It", "No")]
        return network(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0, answers]

    with torch.inference_mode():
        return [logits(*pair).tolist() for pair in pairs]


def main() -> int:
    from oracle.judges.local.catalog import JUDGE_MODELS
    from oracle.judges.local.runtime import T5_QUESTION, load

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("torch_python")
    parser.add_argument("--first", type=int, default=20)
    arguments = parser.parse_args()
    with arguments.claims.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in itertools.islice(lines, arguments.first)]
    pairs = [(" ".join(found["text"] for found in row["evidence"])[:1000], row["claim"]) for row in rows]
    worst = 0.0
    for model in JUDGE_MODELS:
        job = json.dumps(
            [model.repository, model.revision, T5_QUESTION if model.family == "t5" else None, pairs]
        )
        expected = subprocess.check_output(
            [arguments.torch_python, __file__, "--reference"], input=job.encode()
        )
        odds = np.exp([[load(model, offline=False).logits(*pair) for pair in pairs], json.loads(expected)])
        ours, theirs = odds / odds.sum(axis=-1, keepdims=True)
        gaps = np.abs(ours - theirs).max(axis=1)
        same = (ours.argmax(axis=1) == theirs.argmax(axis=1)).sum()
        print(f"{model.name}: same label {same}/{len(pairs)}, gap {gaps.mean():.3f} (most {gaps.max():.3f})")
        worst = max(worst, float(gaps.mean()))
    return int(worst > MAX_MEAN_GAP)


if __name__ == "__main__":
    if sys.argv[1:] == ["--reference"]:
        print(json.dumps(reference(*json.load(sys.stdin))))
    else:
        sys.exit(main())
