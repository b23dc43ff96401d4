"""Extract an automaton from a trained classifier, and see where it differs from its lesson."""

import numpy as np

import lstar
import oracles

LESSON = lstar.from_regex("[ab]*abb[ab]*", "ab")
TRIPLES = [a + b + c for a in "ab" for b in "ab" for c in "ab"]


def features(words):
    return np.array([[1, *(triple in word for triple in TRIPLES)] for word in words], float)


# Logistic regression, on too few words to get the rule right.
words = [*LESSON.sample(3, range(5, 9), seed=1), *(~LESSON).sample(3, range(5, 9), seed=1)]
inputs, labels = features(words), LESSON.classify(words)
weights = np.zeros(inputs.shape[1])
for _ in range(20):
    weights += 0.1 * inputs.T @ (labels - 1 / (1 + np.exp(-inputs @ weights)))

teacher = oracles.BlackBoxTeacher(lambda batch: features(batch) @ weights > 0, "ab", batch=True)
result = lstar.learn(teacher)
print(result)
for word, by_classifier, _ in result.automaton.differences(LESSON):
    print(f"{word!r} is wrongly {'accepted' if by_classifier else 'rejected'}")
