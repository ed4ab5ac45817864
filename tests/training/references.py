"""The losses as the manual states them, differentiated by torch."""

import math

import numpy as np
import torch


def leaves(*tables):
    return [torch.tensor(np.array(table), dtype=torch.float64, requires_grad=True) for table in tables]


def hidden(W, inputs):
    """CBOW's mean. Its gradient is multiplied by the number of inputs, which is word2vec's own factor."""
    mean = W[list(inputs)].mean(0, keepdim=True)
    mean.register_hook(lambda gradient: gradient * len(inputs))
    return mean


def descended(W, C, loss, rate):
    loss.backward()
    return (W - rate * W.grad).detach().numpy(), (C - rate * C.grad).detach().numpy(), loss.item()


def logistic_step(W, C, inputs, targets, labels, rate, averaged):
    W, C = leaves(W, C)
    scores = (hidden(W, inputs) if averaged else W[list(inputs)]) @ C[list(targets)].T
    truth = torch.tensor(np.array(labels, float)).expand_as(scores)
    return descended(W, C, torch.nn.functional.binary_cross_entropy_with_logits(scores, truth, reduction="sum"), rate)


def softmax_step(W, C, examples, rate):
    W, C = leaves(W, C)
    return descended(W, C, -sum((hidden(W, inputs) @ C.T).log_softmax(1)[0, word] for inputs, word in examples), rate)


class GloveReference:
    def __init__(self, W, C, word_biases, context_biases, rate):
        self._tables = leaves(W, C, word_biases, context_biases)
        self._optimiser = torch.optim.Adagrad(self._tables, rate, initial_accumulator_value=1, eps=0)

    @property
    def values(self):
        return [table.detach().numpy() for table in self._tables]

    def step(self, word, context, count):
        W, C, word_biases, context_biases = self._tables
        error = W[word] @ C[context] + word_biases[word] + context_biases[context] - math.log(count)
        loss = min(1, (count / 100) ** 0.75) * error**2
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()
        return loss.item()


WAYS = [
    *((method, objective) for method in ("skipgram", "cbow") for objective in ("negative", "hierarchical", "softmax")),
    ("glove", "negative"),
]
