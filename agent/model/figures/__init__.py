"""The figure check: a model's words may be shown only if their figures are those of the facts."""

from agent.model.figures.check import agrees, mentions_figures, whole_sentences

__all__ = ["agrees", "mentions_figures", "whole_sentences"]
