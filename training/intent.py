"""Fits the logistic regression that tells which questions ask what fits a person's case."""

from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from ruleout.retrieval.tagging.intent import question_inputs
from ruleout.retrieval.tagging.tagger import WEIGHTS

QUESTIONS = Path(__file__).parent / "questions"


def train_intent(held_out: int) -> float:
    """Writes the weights, and gives their accuracy on the one question in `held_out` that they have not seen."""
    labelled = [
        (question, float(name == "case"))
        for name in ("case", "other")
        for question in (QUESTIONS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    ]
    inputs = torch.from_numpy(np.array([question_inputs(question) for question, _ in labelled]))
    labels = torch.tensor([[label] for _, label in labelled])
    seen = torch.arange(len(labelled)) % held_out > 0
    torch.manual_seed(0)
    model = torch.nn.Linear(inputs.shape[1], 1)
    optimizer = torch.optim.LBFGS(model.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = binary_cross_entropy_with_logits(model(inputs[seen]), labels[seen], reduction="sum")
        (total := total + 0.05 * model.weight.square().sum()).backward()
        return total

    optimizer.step(loss)
    torch.onnx.export(model, (inputs[0],), WEIGHTS / "intent.onnx", input_names=["question"], dynamo=False)
    return ((model(inputs[~seen]) > 0) == labels[~seen]).float().mean().item()
