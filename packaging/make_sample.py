"""Makes the sample in resources/samples from a Wikipedia text: python packaging/make_sample.py wikipedia.txt.gz"""

import sys
from pathlib import Path

import numpy as np

import explorer

FOLDER = Path(__file__).parent.parent / "resources" / "samples"
WORDS = 20_000
ANALOGIES = {"king - man + woman": "queen", "paris - france + china": "beijing"}


def main(corpus):
    # One thread makes the run repeatable.
    trained = explorer.train(corpus, window=5, negatives=11, min_count=10, sample=1e-4, epochs=20, threads=1, seed=0)
    sample = explorer.Space(trained.vectors[:WORDS].astype(np.float16), trained.labels[:WORDS])
    for question, expected in ANALOGIES.items():
        found = sample.neighbours(question, k=3)
        print(question, "=", found)
        if found[0].label != expected:
            sys.exit(f"Expected {expected}. The sample was not replaced.")
    explorer.save(sample, FOLDER / "wikipedia.npy")
    np.save(FOLDER / "wikipedia.layout.npy", explorer.project(sample))


if __name__ == "__main__":
    main(sys.argv[1])
