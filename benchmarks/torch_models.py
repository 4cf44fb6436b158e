"""One judge's checkpoint in plain `transformers` and float32, asked for one pair on each line of input.

It runs in an environment of its own, as `transformers` needs an older `tokenizers` than ours.
"""

import json
import sys

import torch
from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, AutoTokenizer


def serve(repository: str, revision: str, question: str) -> None:
    """With a `question`, the model is one that answers in words."""
    kind = AutoModelForSeq2SeqLM if question else AutoModelForSequenceClassification
    tokenizer = AutoTokenizer.from_pretrained(repository, revision=revision)
    network = kind.from_pretrained(repository, revision=revision, dtype=torch.float32).eval()

    def logits(premise: str, claim: str) -> torch.Tensor:
        if not question:
            inputs = tokenizer(premise, claim, truncation="only_first", max_length=512, return_tensors="pt")
            return network(**inputs).logits[0]
        inputs = tokenizer(f"{premise}\n\n{question.format(claim)}", return_tensors="pt")
        answers = [tokenizer.encode(word)[0] for word in ("Yes", "It", "No")]
        return network(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0, answers]

    with torch.inference_mode():
        for line in sys.stdin:
            print(json.dumps(logits(*json.loads(line)).tolist()), flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
