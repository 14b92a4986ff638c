"""Results built directly, for the shapes that depend on how a question was read."""

from ruleout.result import Candidate, Evidence, Premise, Result

COLD, HUMS = "The oven stays cold.", "The fan hums."
GRANT = "You can get the grant if you are 18 or over and either rent your home or are a carer."
STUDENTS = "Students **cannot** apply."


def result(question, **fields):
    return Result(question=question, strategy="ruleout", model="built", **fields)


def candidate(label, text, outcome, *premises, probability=0.5, reason=None):
    reason = reason or ("contradicted" if outcome == "ruled_out" else None)
    return Candidate(label=label, text=text, outcome=outcome, reason=reason, probability=probability, premises=premises)


def condition(text, verdict, rule, fact=None, **fields):
    facts = [Evidence(source="question", quote=fact)] if fact else []
    origin = Evidence(source="guide.md", quote=rule)
    return Premise(text=text, verdict=verdict, probability=0.9, origin=origin, evidence=facts, **fields)


def fault_guide(**fields):
    """One fault is ruled out, and an unknown condition separates the other two."""
    fuse = "With a blown fuse the oven stays cold and the fan is silent."
    element = "With a broken element the oven stays cold, the fan hums and the grill works."
    dial = "With a faulty thermostat the fan hums and the grill stays cold."
    candidates = [
        candidate(
            "A",
            "Blown fuse",
            "ruled_out",
            condition("The oven stays cold", "entailed", fuse, COLD),
            condition("The fan is silent", "contradicted", fuse, HUMS),
            probability=0.01,
        ),
        candidate(
            "B",
            "Broken element",
            "open",
            condition("The oven stays cold", "entailed", element, COLD),
            condition("The fan hums", "entailed", element, HUMS),
            condition("The grill works", "unknown", element, "It is five years old."),
        ),
        candidate(
            "C",
            "Faulty thermostat",
            "open",
            condition("The fan hums", "entailed", dial, HUMS),
            condition("The grill stays cold", "unknown", dial),
        ),
    ]
    doubt = {"status": "unsure", "unsure_reason": "needs_info", "follow_up": "Does the grill work?"}
    guess = {"answer": ["B"], "answer_text": "Broken element", "confidence": 0.5}
    question = f"{COLD} {HUMS} It is five years old. What is the fault?"
    return result(question, form="situation", candidates=candidates, **doubt, **guess, **fields)


def rule_book(**fields):
    """No, because an exception applies."""
    yes = candidate(
        "A",
        "Yes",
        "ruled_out",
        condition("You are 18 or over", "entailed", GRANT, "I am 19."),
        condition("You rent your home", "contradicted", GRANT, "I own my flat.", any_of=0),
        condition("You are a carer", "entailed", GRANT, "I care for my aunt.", any_of=0),
        condition("You are not a student", "contradicted", STUDENTS, "I study law.", denies="You are a student"),
        probability=0.02,
    )
    return result(
        "I am 19. I own my flat. I care for my aunt. I study law. Can I get the grant?",
        form="situation",
        options=["Yes", "No"],
        candidates=[yes, candidate("B", "No", "chosen", probability=0.98)],
        evidence=[yes.premises[-1].origin],
        **{"status": "answered", "answer": ["B"], "answer_text": "No", "confidence": 0.98, **fields},
    )


def not_stated(**fields):
    nearest = Evidence(source="leave.md", heading="Leave", quote="You get **30 days** off a year.")
    doubt = {"status": "unsure", "unsure_reason": "no_evidence"}
    return result("How long is compassionate leave?", form="open", evidence=[nearest], **doubt, **fields)


def listed(**fields):
    """An open answer of several lines."""
    text = "Bring these:\n- a passport\n- a bank card"
    quote = Evidence(source="start.md", heading="First day", quote=text.replace("a passport", "a [passport](id.md)"))
    chosen = candidate("A", text, "chosen", probability=0.9)
    answer = {"status": "answered", "answer": ["A"], "answer_text": text, "confidence": 0.9}
    return result("What do I bring?", form="open", candidates=[chosen], evidence=[quote], **answer, **fields)


def odd_one_out(**fields):
    def denied(text, verdict, quote):
        evidence = [Evidence(source="park.md", quote=quote)]
        return Premise(text=f"It is false that: {text}", denies=text, verdict=verdict, evidence=evidence)

    candidates = [
        candidate("A", "Swimming", "ruled_out", denied("Swimming is forbidden", "contradicted", "Do not swim.")),
        candidate("B", "Picnics", "chosen", denied("Picnics are forbidden", "entailed", "Picnics are welcome.")),
    ]
    answer = {"status": "answered", "answer": ["B"], "answer_text": "Picnics", "options": ["Swimming", "Picnics"]}
    return result("All are forbidden EXCEPT", form="choice", negated=True, candidates=candidates, **answer, **fields)


def routed_nowhere(**fields):
    """Of 77 queues, three were checked, and none fits."""
    queues = [f"queue_{number}" for number in range(77)]
    checked = [Premise(text="It is about this queue", verdict="contradicted", probability=0.9)]
    candidates = [
        candidate(f"Q{place}", queue, "ruled_out", *checked * (place < 3), probability=1 / 77, reason="outscored")
        for place, queue in enumerate(queues)
    ]
    return result(
        "Nice weather", form="choice", options=queues, status="none_survives", candidates=candidates, **fields
    )
