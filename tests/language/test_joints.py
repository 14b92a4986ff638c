from hypothesis import given
from hypothesis import strategies as st

from ruleout.language.joints import Placed, rejoined

JOINTS = [" and ", " or ", ", ", " unless ", ", unless ", "; ", ", or if ", " and, unless ", " except ", " and do not "]


@given(
    st.sampled_from(["You must ", "You cannot apply if ", "Unless ", "Students who ", "- you ", ""]),
    st.lists(
        st.tuples(st.sampled_from(["need", "bar"]), st.booleans(), st.sampled_from(JOINTS)), min_size=1, max_size=5
    ),
    st.sampled_from(["end.", "x cannot apply."]),
)
def test_no_condition_is_lost_where_some_stand_outside_the_exception(opening, parts, ending):
    sentence, placed = opening, []
    for number, (role, is_alternative, joint) in enumerate(parts):
        words = f"c{number}"
        mark = {"statement": words, "role": role, "is_alternative": is_alternative, "origin": None}
        placed.append(Placed(len(sentence), len(sentence) + len(words), mark))
        sentence += words + joint

    result = rejoined(sentence + ending, placed)

    kept = {mark["statement"] for marks in result for mark in marks} - {"you are a student"}
    assert len(result) == len(placed)
    assert kept == {one.mark["statement"] for one in placed} or (opening == "Unless " and not kept)
