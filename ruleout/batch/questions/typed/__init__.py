"""Reads quizzes as teachers type them in text, Markdown or Word. Moodle's Aiken format is one such way.

A file becomes `lines`, each line a `token`, and the `reader` gathers tokens into `drafts` of questions.
"""
