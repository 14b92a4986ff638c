"""Reads a file of questions: a table, JSON, a typed quiz, or an export from Moodle or Blackboard."""

from ruleout.batch.questions.bank import Bank, Row, Table, UnjudgeableError
from ruleout.batch.questions.layout import Layout
from ruleout.batch.questions.reading import WORD_SUFFIXES, read_bank, read_questions

__all__ = ["WORD_SUFFIXES", "Bank", "Layout", "Row", "Table", "UnjudgeableError", "read_bank", "read_questions"]
