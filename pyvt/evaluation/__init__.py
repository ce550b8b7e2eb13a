"""Measuring a voice, and running listening tests."""

from pyvt.evaluation.answers import ListeningScores, score_listening_test
from pyvt.evaluation.listening import write_listening_test
from pyvt.evaluation.metrics import Measures, Overall
from pyvt.evaluation.objective import Evaluation, evaluate
from pyvt.evaluation.papers import PaperResults, reproduce_papers
from pyvt.evaluation.report import write_report

__all__ = [
    "Evaluation",
    "ListeningScores",
    "Measures",
    "Overall",
    "PaperResults",
    "evaluate",
    "reproduce_papers",
    "score_listening_test",
    "write_listening_test",
    "write_report",
]
