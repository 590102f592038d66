"""Labels the pairs on stdin with an entailment model, and adds them to a file."""

import importlib
import json
import sys

MODEL = "facebook/bart-large-mnli"


def main(path: str) -> None:
    transformers = importlib.import_module("transformers")
    classify = transformers.pipeline("text-classification", model=MODEL, device="cpu")
    with open(path, "a", encoding="utf-8") as labels:
        for line in sys.stdin:
            pair = json.loads(line)
            text = {"text": pair["premise"], "text_pair": pair["claim"]}
            (best,) = classify([text], truncation=True)
            print(json.dumps(pair | best), file=labels, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
