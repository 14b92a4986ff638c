"""A T5 model as text in, text or odds out. It hides loading, the vocabulary's gaps and the transcript."""

from ruleout.files.forking import per_process
from ruleout.models.embedded.engine import WINDOW, Decoding, Engine
from ruleout.models.embedded.spelling import Spelling
from ruleout.models.embedded.store import converted_model
from ruleout.models.meter import transcribe


@per_process
def load(model: str) -> tuple[Engine, Spelling]:
    """One engine per model in a process, so that all its questions share batches."""
    engine = Engine(converted_model(model))
    return engine, Spelling(engine.tokenizer)


class T5:
    window = WINDOW

    def __init__(self, name: str) -> None:
        self.name = name

    def prepare(self) -> None:
        load(self.name)

    def unreadable(self, text: str) -> list[str]:
        """The characters that the model has no token for."""
        return load(self.name)[1].unreadable(text)

    def count_tokens(self, text: str) -> int:
        engine, spelling = load(self.name)
        return len(engine.tokenizer.encode(spelling.readable(text)).ids)

    async def score(self, prompt: str, labels: list[str]) -> list[float]:
        engine, spelling = load(self.name)
        prompt = spelling.readable(prompt)
        odds = await engine.score(prompt, labels)
        transcribe(prompt, ", ".join(f"{label}: {share:.4f}" for label, share in zip(labels, odds, strict=True)))
        return odds

    async def generate(self, prompt: str, decoding: Decoding) -> list[tuple[str, float]]:
        engine, spelling = load(self.name)
        prompt = spelling.readable(prompt)
        replies = await engine.generate(prompt, decoding)
        transcribe(prompt, "\n".join(text for text, _ in replies))
        return replies

    async def rate(self, prompt: str, reply: str) -> float:
        """The log-probability of a given reply."""
        engine, spelling = load(self.name)
        likelihood = await engine.rate(spelling.readable(prompt), spelling.readable(reply))
        transcribe(prompt, f"{reply}: {likelihood:.2f}")
        return likelihood
