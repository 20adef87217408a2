"""A model's word counts only where it cites the cell behind it."""

from typing import TypeVar

from qd_recipe.draft import Band, Recipe
from qd_recipe.statements import Statement
from qd_text.phrases.labels import read_label

_Band = TypeVar("_Band", bound=Band)


def cited_only(draft: Recipe) -> Recipe:
    """The draft without the weights and the currency that no cell states, so that they are asked."""
    tables = [table.model_copy(update={"bands": list(map(_unstated, table.bands))}) for table in draft.tables]
    statements = {words: one for words, one in draft.statements.items() if _may_state(words, one)}
    return draft.model_copy(
        update={
            "tables": tables,
            "lines": list(map(_unstated, draft.lines)),
            "statements": statements,
            "currency": draft.currency if draft.currency_cell else None,
        }
    )


def _unstated(band: _Band) -> _Band:
    return band.model_copy(update={"stated": None})


def _may_state(words: str, statement: Statement) -> bool:
    """Words that are wholly understood, such as 首重, state no weight but their own."""
    return bool(read_label(words).unknown or statement.first_day or statement.last_day)
