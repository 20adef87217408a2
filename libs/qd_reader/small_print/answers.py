"""What a person answers about the small print, checked and turned into answers that hold no price."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from qd_errors import BadInput
from qd_messages import Sentence, joined, say
from qd_reader.small_print.forms import read_forms
from qd_reader.small_print.restatements import follows_its_dates, restated, stored_form
from qd_reader.small_print.wordings import HARMLESS, IGNORE, Topics, is_of_a_remark, may_be_harmless
from qd_recipe.questions import Answer, Item, Question
from qd_recipe.quoting import listed
from qd_sheets.cells import Quote
from qd_text.clauses.meanings import Meaning, NoService, SamePrice, StatedPrice
from qd_text.clauses.paraphrases import paraphrase
from qd_text.currencies import currency_spellings
from qd_text.dates import parse_date
from qd_text.lexicon import concepts_of
from qd_text.spelling import fold

# A clause's cell, or its number in the question's list.
_CITATION = re.compile(
    r"(?:^|[;；\n])\s*((?:[^;；\n:：!]{1,40}!)?[A-Za-z]{1,3}[1-9]\d{0,6}|[1-9]\d{0,4})\s*[:：]"
)


class _Restatement(NamedTuple):
    item: Item
    stored: str


def accept_small_print(question: Question, text: str, quote: Quote | None = None) -> list[Answer]:
    """The answers to a question of the small print, the currency or the first day. Raises BadInput."""
    if question.kind != "small_print":
        value = _currency(text) if question.kind == "currency" else _day(text)
        return [Answer(topic=question.topic, kind=question.kind, value=value, key=question.key)]
    restatements = _restatements(question, text)
    told = {id(one.item) for one in restatements}
    values = [
        (topic, IGNORE) for item in question.items if id(item) not in told for topic in item.topic.split("\n")
    ]
    kept: dict[str, str] = {}
    for item, stored in restatements:
        for topics in map(Topics.from_strictest, item.topic.split("\n")):
            topic = topics.wording if follows_its_dates(stored, item.text) else topics.same_dates
            # Two clauses that differ only in their amounts are each bound to their own.
            is_ambiguous = sum(other.topic.startswith(topics.wording) for other in question.items) > 1
            kept[topics.same_figures if is_ambiguous else topic] = stored
    return [
        Answer(topic=topic, kind="small_print", value=value, key=question.key)
        for topic, value in [*values, *kept.items()]
    ]


def understood(question: Question, text: str) -> Sentence:
    """What an answer to a `small_print` question would do, to be shown before it is given."""
    restatements = _restatements(question, text)
    sentences = [
        say("small_print.understood", cell=item.cells[0], meanings=joined(_paraphrases(stored, item), "; "))
        for item, stored in restatements
    ]
    if waved := len(question.items) - len(restatements):
        sentences.append(say("small_print.rest_waved", count=waved))
    return joined(sentences)


def harmless_answers(items: Iterable[Item]) -> list[Answer]:
    """For clauses that main and the auditor both find harmless, but for those that models may not settle."""
    return [
        Answer(topic=topic, kind="small_print", value=HARMLESS)
        for item in items
        for topic in item.topic.split("\n")
        if may_be_harmless(topic, item.text)
    ]


def _currency(text: str) -> str:
    codes = currency_spellings().get(fold(text), ())
    if len(codes) != 1:
        raise BadInput(say("small_print.not_a_currency", words=text[:40]))
    return codes[0]


def _day(text: str) -> str:
    if not (day := parse_date(text)):
        raise BadInput(say("small_print.not_a_day", words=text[:40]))
    return day.isoformat()


def _is_ignore(text: str) -> bool:
    return "wave_through" in concepts_of(fold(text).strip(";。. "))


def _paraphrases(stored: str, item: Item) -> list[Sentence]:
    statements = restated(stored, item.text)
    return [
        paraphrase(meaning, is_of_an_entry=is_of_a_remark(item.topic))
        for one in statements
        for meaning in one.meanings
    ]


def _restatements(question: Question, text: str) -> list[_Restatement]:
    """One for each clause that is restated, in the order of the answer."""
    text = text.strip()
    if _is_ignore(text):
        return []
    if text.startswith(("[", "{")):
        said = [(_items_at(question, cell, topic), words) for cell, topic, words in read_forms(text)]
    else:
        said = list(_typed(question, text))
    by_item: dict[int, _Restatement] = {}
    for items, words in said:
        statements = [statement for statement in re.split("[;；\n]", words) if not _is_ignore(statement)]
        if statements and (any(map(str.strip, statements)) or not _is_ignore(words)):
            item, stored = _stored(items, ";".join(statements))
            before = by_item.get(id(item))
            by_item[id(item)] = _Restatement(item, f"{before.stored}; {stored}" if before else stored)
    return list(by_item.values())


def _typed(question: Question, text: str) -> Iterator[tuple[Sequence[Item], str]]:
    first, *cited = _CITATION.split(text)
    if (first.strip() or not cited) and not _is_ignore(first):
        if len(question.items) != 1:
            raise BadInput(say("small_print.name_the_cell", cell=question.cells[0]))
        yield question.items, first
    for address, words in zip(cited[::2], cited[1::2], strict=True):
        yield _items_at(question, address, ""), words


def _items_at(question: Question, address: str, topic: str) -> Sequence[Item]:
    if address.isdecimal() and int(address) <= len(question.items):
        return [question.items[int(address) - 1]]
    wanted = fold(address)
    items = [
        item for item in question.items if (item.topic == topic if topic else wanted in map(fold, item.cells))
    ]
    if not items:
        raise BadInput(say("small_print.no_such_cell", cell=address[:60], cells=listed(question.cells)))
    return sorted(items, key=lambda item: fold(item.cells[0]) != wanted)


def _stored(items: Sequence[Item], words: str) -> _Restatement:
    """The restatement of the first of a cell's clauses that has its amounts."""
    refusals = []
    for item in items:
        try:
            stored = stored_form(words, item.text)
            if not is_of_a_remark(item.topic) and any(
                _lacks_a_place(meaning) for one in restated(stored, item.text) for meaning in one.meanings
            ):
                raise BadInput(say("small_print.needs_a_place", words=words.strip()[:60]))
            return _Restatement(item, stored)
        except BadInput as refusal:
            refusals.append(refusal)
    raise BadInput(say("small_print.refused", cell=items[0].cells[0], reason=refusals[0].sentence))


def _lacks_a_place(meaning: Meaning) -> bool:
    if meaning.scope.places:
        return False
    if isinstance(meaning, StatedPrice):
        bounds = next((one.label.bounds for one in meaning.bands[0].values() if one.label.bounds), None)
        return not meaning.fee and not (bounds and bounds.bottom)
    return isinstance(meaning, SamePrice) or (isinstance(meaning, NoService) and not meaning.scope.weights)
