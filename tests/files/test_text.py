"""Text files in the encodings that Windows saves."""

import pytest

from ruleout.errors import InputError
from ruleout.files.text import read_text


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Które miasto leży nad morzem? Łódź czy Gdańsk?"),
        ("cp1250", "Která řeka teče přes Děčín?"),
        ("cp1251", "Какая река самая длинная?"),
        ("cp1252", "Gifts worth more than £50 must be declared, as must 2 m³ of crème fraîche."),
        ("cp1252", "¿Cuántos años tiene el niño?"),
        ("cp932", "いちばん長い川はどれですか。"),
        ("utf-8", "Plain words. " * 30_000 + "Děčín"),
    ],
    ids=lambda value: value[:6],
)
def test_letters_are_read_as_they_were_typed(write, encoding, text):
    assert read_text(write("a.txt", text.encode(encoding))) == text


def test_what_is_not_text_is_refused(write):
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_text(write("a.txt", bytes(range(256))))
