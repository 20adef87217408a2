"""The shape of main's reply. Fields that a model adds of its own are ignored."""

from typing import Literal

from pydantic import BaseModel

from qd_runtime.rounds import Verdict


class Edit(BaseModel):
    kind: Literal["general", "structural", "scratch"]
    text: str


class Ask(BaseModel):
    kind: Literal["table", "destination", "note", "first_weight", "step_weight", "other"] = "other"
    about: str
    text: str
    text_zh: str = ""
    options: list[str] = []
    cells: list[str] = []


class MainReply(BaseModel):
    reason: str = ""
    verdict: Verdict
    targets: list[str] = []
    edits: list[Edit] = []
    drop: list[str] = []
    questions: list[Ask] = []
    # The numbers of the clauses in the small print that set no price.
    harmless: list[int] = []
