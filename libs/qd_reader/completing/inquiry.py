"""The answers that completing may use, and what it finds that it must ask, assume or object to."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal

from qd_messages import Sentence, joined, say
from qd_recipe.questions import Answer, Item, Question
from qd_recipe.quoting import listed
from qd_recipe.sources import NamedSource, Stated
from qd_text.weights import parse_weight

IGNORE, ADD, USE, KEEP = "ignore", "add", "use", "keep"
PARCEL, WEIGHT, FIRST, LAST = "parcel", "weight", "first", "last"
THOUSANDS, DECIMALS = "thousands", "decimals"

# What follows it in a topic names the places that were added to the sheet after the first answer.
_FOR_NEW_PLACES = " @"


class Inquiry:
    def __init__(self, answers: Sequence[Answer]) -> None:
        self._answers: dict[str, list[Answer]] = defaultdict(list)
        for answer in reversed(answers):
            self._answers[answer.topic].append(answer)
            if answer.places and _FOR_NEW_PLACES in answer.topic:
                self._answers[answer.topic.rpartition(_FOR_NEW_PLACES)[0]].append(answer)
        self._questions: dict[str, Question] = {}
        self._places: dict[str, dict[str, None]] = defaultdict(dict)
        # What is asked together, by the first word of its topic and then by its topic.
        self.items: dict[str, dict[str, Item]] = defaultdict(dict)
        # The topics of the items that, if ignored, leave a few parcels unpriced and change no other price.
        self.safe_to_ignore: set[str] = set()
        self.problems: dict[Sentence, None] = {}
        self.conventions: dict[str, None] = {}

    def answer(self, topic: str, place: str = "") -> Answer | None:
        """The latest answer on this topic that was given for this place, or for every place."""
        given = self._answers.get(topic, ())
        return next((one for one in given if not (place and one.places) or place in one.places), None)

    def ask(self, topic: str, question: Callable[[str], Question], place: str = "") -> Answer | None:
        """The answer, or else None with the question noted. With a `place`, the answer is bound to it."""
        if answer := self.answer(topic, place):
            return answer
        if topic not in self._questions:
            self._questions[topic] = question(topic)
        if place:
            self._places[topic][place] = None
        return None

    def ask_weight(
        self, topic: str, question: Callable[[str], Question], place: str = ""
    ) -> Stated[Decimal] | None:
        answer = self.ask(topic, question, place)
        return Stated(parse_weight(answer.value), source_of(answer)) if answer else None

    def ask_item(self, item: Item) -> Answer | None:
        """The answer about this item, or else None with the item added to those of its kind."""
        if answer := self.answer(item.topic):
            return answer
        self.add_item(item)
        return None

    def add_item(self, item: Item) -> None:
        items = self.items[item.topic.partition(":")[0]]
        earlier = items.setdefault(item.topic, item)
        if earlier is not item:
            earlier.cells.extend(cell for cell in item.cells if cell not in earlier.cells[-1:])

    def assume(self, convention: str) -> NamedSource:
        self.conventions[convention] = None
        return NamedSource("convention", convention)

    def object_to(self, problem: Sentence) -> None:
        self.problems[problem] = None

    def questions(self) -> list[Question]:
        """Those that were asked on their own, each with the places that it is about."""
        return [self._with_places(question) for question in self._questions.values()]

    def _with_places(self, question: Question) -> Question:
        places = list(self._places.get(question.topic, ()))
        if places and question.topic in self._answers:
            text = joined([say("questions.new_places", places=listed(places)), question.text])
            topic = question.topic + _FOR_NEW_PLACES + "、".join(places)
            question = question.model_copy(update={"topic": topic, "text": text})
        return question.model_copy(update={"places": places}) if places else question


def topic_for_any_place(question: Question) -> str:
    """Its topic, without the places that it is asked again for."""
    is_asked_again = bool(question.places) and _FOR_NEW_PLACES in question.topic
    return question.topic.rpartition(_FOR_NEW_PLACES)[0] if is_asked_again else question.topic


def source_of(answer: Answer) -> NamedSource:
    return NamedSource("answer", answer.key or "asset")
