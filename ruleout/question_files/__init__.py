"""Reads a file of questions: JSON Lines, JSON, CSV, TSV, XLSX, Moodle Aiken or GIFT."""

from ruleout.question_files.bank import Bank, Row, Table, UnjudgeableError
from ruleout.question_files.layout import Layout
from ruleout.question_files.reading import read_bank, read_questions

__all__ = ["Bank", "Layout", "Row", "Table", "UnjudgeableError", "read_bank", "read_questions"]
