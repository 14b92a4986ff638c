"""The two networks, in PyTorch. ruleout runs their ONNX exports."""

import torch
from torch import nn

from ruleout.retrieval.tagging.decoding import EDGES
from ruleout.retrieval.tagging.inputs import SPELLINGS
from ruleout.retrieval.tagging.meanings import DIMENSIONS
from ruleout.retrieval.tagging.tagger import KINDS, OPENINGS, ROLES

_WIDTH = 128
_HEADS = [len(EDGES), len(KINDS), len(ROLES), 2, len(OPENINGS)]


class WordTagger(nn.Module):
    """Two LSTM layers that read a whole document in both directions."""

    def __init__(self, traits: int, meanings: torch.Tensor) -> None:
        """`meanings` is a sample, to scale by: a few of RoBERTa's dimensions dwarf the rest."""
        super().__init__()
        self.register_buffer("mean", meanings.mean(0))
        self.register_buffer("scale", 0.3 / meanings.std(0))
        self.word = nn.Linear(DIMENSIONS, 160)
        self.spelling = nn.Embedding(SPELLINGS, 16, padding_idx=0)
        nn.init.normal_(self.spelling.weight, std=0.1)
        self.first = nn.LSTM(160 + 32 + traits, _WIDTH, bidirectional=True)
        self.second = nn.LSTM(2 * _WIDTH, _WIDTH, bidirectional=True)
        self.heads = nn.Linear(2 * _WIDTH, sum(_HEADS))
        self.dropout = nn.Dropout(0.25)

    def forward(self, meanings, spellings, traits):
        """The first axis is the words. In training, the second is the documents."""
        read = torch.cat([self.word((meanings - self.mean) * self.scale), self.spelling(spellings).flatten(-2)], dim=-1)
        inputs = torch.cat([self.dropout(read), traits], dim=-1)
        lower = self.dropout(self.first(inputs if self.training else inputs[:, None])[0])
        states = lower + self.dropout(self.second(lower)[0])
        states = states if self.training else states[:, 0]
        return *(head.log_softmax(-1) for head in self.heads(states).split(_HEADS, dim=-1)), states


class Owners(nn.Module):
    """The log-odds that a mark belongs to a name."""

    def __init__(self, relations: int) -> None:
        super().__init__()
        self.layout = nn.Linear(relations, 96)
        self.mark = nn.Linear(2 * _WIDTH, 96)
        self.name = nn.Linear(2 * _WIDTH, 96)
        self.top = nn.Sequential(nn.ReLU(), nn.Linear(96, 48), nn.ReLU(), nn.Linear(48, 1))

    def forward(self, relations, marks, names):
        return self.top(self.layout(relations) + 0.3 * (self.mark(marks)[:, None] + self.name(names)[None]))[..., 0]
