"""Trains the tagger, writes its weights into the package, and scores them. See training/README.md."""

import argparse
import random
import time
from collections.abc import Sequence

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, nll_loss
from torch.nn.utils.rnn import pad_sequence

from ruleout.retrieval.tagging.inputs import Words
from ruleout.retrieval.tagging.tagger import WEIGHTS, Scores
from training.examples import UNLABELLED, Example, example_of, marked_documents
from training.intent import train_intent
from training.networks import Owners, WordTagger
from training.scores import scores_on

_BATCH = 6
_HELD_OUT = 20
"""One document in so many."""
_HEAD_WEIGHTS = (1.0, 0.1, 0.4, 0.3, 0.4)


def loss_on(batch: Sequence[Example], tagger: WordTagger, owners: Owners) -> torch.Tensor:
    meanings, spellings, traits = (
        pad_sequence([torch.from_numpy(example.words[part]) for example in batch]) for part in range(3)
    )
    labels = pad_sequence([torch.from_numpy(example.labels) for example in batch], padding_value=UNLABELLED)
    # With some words hidden, it learns to go by their surroundings, as it must in a field that it has not met.
    meanings = torch.where(torch.rand(*meanings.shape[:2], 1) > 0.05, meanings, tagger.mean)
    spellings *= torch.rand(spellings.shape) > 0.15
    *heads, states = tagger(meanings, spellings, traits)
    loss = sum(
        weight * nll_loss(head.flatten(0, 1), wanted.flatten(), reduction="sum") / max(50, (wanted >= 0).sum())
        for head, wanted, weight in zip(heads, labels.unbind(-1), _HEAD_WEIGHTS, strict=True)
    )
    for example, own in zip(batch, states.unbind(1), strict=True):
        if example.relations is not None:
            marks, names = (_means(own, stretches) for stretches in (example.marks, example.names))
            odds = owners(torch.from_numpy(example.relations), marks, names)
            loss += binary_cross_entropy_with_logits(odds, torch.from_numpy(example.owners)) / len(batch)
    return loss


def _means(states: torch.Tensor, stretches) -> torch.Tensor:
    weights = torch.zeros(len(stretches), len(states))
    for row, stretch in zip(weights, stretches, strict=True):
        row[stretch.first : stretch.end] = 1 / (stretch.end - stretch.first)
    return weights @ states


def train(examples: list[Example], epochs: int) -> tuple[WordTagger, Owners]:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    lots = random.Random(0)
    sample = next(example for example in examples if example.relations is not None)
    meanings = torch.cat([torch.from_numpy(example.words.meanings) for example in examples[::10]])
    tagger, owners = WordTagger(sample.words.traits.shape[1], meanings), Owners(sample.relations.shape[2])
    weights, starts = [*tagger.parameters(), *owners.parameters()], range(0, len(examples), _BATCH)
    optimizer = torch.optim.AdamW(weights, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=epochs * len(starts), pct_start=0.15)
    for epoch in range(epochs):
        started, total = time.monotonic(), 0.0
        by_length = sorted(examples, key=lambda example: len(example.labels) * lots.uniform(0.9, 1.1))
        for start in lots.sample(starts, len(starts)):
            optimizer.zero_grad()
            (loss := loss_on(by_length[start : start + _BATCH], tagger, owners)).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            total += loss.item() / len(starts)
        print(f"epoch {epoch + 1}: loss {total:.3f}, {time.monotonic() - started:.0f} s", flush=True)
    return tagger.eval(), owners.eval()


def export(tagger: WordTagger, owners: Owners, example: Example) -> None:
    words = tuple(map(torch.from_numpy, example.words))
    torch.onnx.export(
        tagger,
        words,
        WEIGHTS / "words.onnx",
        input_names=Words._fields,
        output_names=Scores._fields,
        dynamic_axes={name: {0: "words"} for name in (*Words._fields, *Scores._fields)},
        dynamo=False,
    )
    states = tagger(*words)[-1].detach()
    torch.onnx.export(
        owners,
        (torch.from_numpy(example.relations), _means(states, example.marks), _means(states, example.names)),
        WEIGHTS / "owners.onnx",
        input_names=["relations", "marks", "names"],
        dynamic_axes={"relations": {0: "m", 1: "n"}, "marks": {0: "m"}, "names": {0: "n"}},
        dynamo=False,
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--epochs", type=int, default=14)
    epochs = parser.parse_args().epochs
    examples = [example_of(*document) for document in marked_documents()]
    learnt = [example for place, example in enumerate(examples) if place % _HELD_OUT]
    export(*train(learnt, epochs), next(example for example in examples if example.relations is not None))
    print(scores_on(examples[::_HELD_OUT]))
    print(f"questions: {train_intent(_HELD_OUT):.1%}")


if __name__ == "__main__":
    main()
