"""Reads a file of questions: JSON Lines, JSON, CSV, TSV, XLSX, Moodle Aiken or GIFT."""

from ruleout.batch.questions.bank import Bank, Row, Table, UnjudgeableError
from ruleout.batch.questions.layout import Layout
from ruleout.batch.questions.reading import read_bank, read_questions

__all__ = ["Bank", "Layout", "Row", "Table", "UnjudgeableError", "read_bank", "read_questions"]
