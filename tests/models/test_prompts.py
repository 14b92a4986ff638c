"""The user's replacements for named prompts."""

import pytest
from scripted import Scripted

from ruleout import InputError, solve


def asked_with(prompts):
    model = Scripted(replies=lambda _: "So the answer is (A).")
    solve("Where?", ["Lima", "Oslo"], model=model, strategy="cot", prompts=prompts)
    assert "Denk" not in model.prompts.templates["cot"]
    return model.called("write")[0][0]


def test_they_apply_to_a_reasoner_without_changing_it():
    assert asked_with({"cot": "Denk nach: {question}"}) == "Denk nach: Where?"


def test_their_file_may_be_under_the_home_folder(write, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write("prompts.toml", '\ufeffcot = """Denk nach:\r\n{question}"""\r\n')

    assert asked_with("~/prompts.toml") == "Denk nach:\nWhere?"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [('["cot"]', "must map the names"), ("[" * 99_999, "not a TOML or JSON"), ('{"cot": 7}', "must be a string")],
    ids=["a list", "nested", "a number"],
)
def test_a_file_of_anything_else_is_refused(write, text, complaint):
    with pytest.raises(InputError, match=complaint):
        asked_with(write("prompts.json", text))
