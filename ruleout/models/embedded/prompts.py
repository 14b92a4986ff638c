"""Flan-T5's prompts. It does best with wordings near those it was trained on."""

TEMPLATES = {
    "propose": "{examples}{evidence}\n\nAnswer the question briefly.\nQuestion: {question}\nAnswer:",
    "find": (
        '{examples}Read this and answer the question. If the question is unanswerable, say "unanswerable".\n\n'
        "{evidence}\n\n{question}"
    ),
    "compare": (
        "{examples}Read the article and select the best answer.\n"
        "Article: {evidence}\nQuestion: {question}\nOptions: {options}Answer:"
    ),
    "compare_unaided": "{examples}Select the best answer.\nQuestion: {question}\nOptions: {options}Answer:",
    "affirm": (
        '{examples}{evidence}\n\nQuestion: "{question}"\nResponse: "{candidate}"\n'
        "Does the response correctly answer the question?\nOPTIONS:\n- no\n- yes"
    ),
    "precedes": "{evidence}\nWhich happens first?\nOptions: A: {first}\nB: {second}\nAnswer:",
    "opening": "Write the first sentence of a story.",
    "continuation": "Write the next sentence in this story.\n{first}",
    "cot": (
        "{examples}Answer the following question by reasoning step by step.\n"
        "{evidence}{question}\n{options}{instruction}"
    ),
    "restate": (
        "Combine the question and its answer into one declarative sentence.\n"
        "Question: {question}\nAnswer: {candidate}\nSentence:"
    ),
    "sub_question": "Write a question about the following sentence.\nSentence: {premise}\nQuestion:",
    "judge": (
        '{evidence}\n\nBased on the paragraph above can we conclude that "{premise}"?\n'
        "OPTIONS:\n- Yes\n- It's impossible to say\n- No"
    ),
    "judge_unaided": '{notes}Is the following statement true?\n"{premise}"\nOPTIONS:\n- yes\n- no',
}
