"""Rates and agreement by name, ready for tables, pages and JSON."""

from monitor.figures.figures import Figures, compute_figures
from monitor.figures.rates import Answers, Rate

__all__ = ["Answers", "Figures", "Rate", "compute_figures"]
