"""The agents' prompts, and the layers that the extractor's is made of."""

from collections.abc import Sequence
from importlib.resources import files

from qd_errors import BadInput, TooLarge
from qd_messages import say
from qd_promptkit import Bundle, extraction_bundle
from qd_runtime.accounts import PromptEdit
from qd_runtime.settings import Agent, Settings

# With the accepted rules (proposals.MAX_RULES_BYTES), these keep the extractor's prompt under 10 KB.
MAX_BASE_BYTES = 6500
MAX_EDITS_BYTES = 1900


def prompt_of(settings: Settings, agent: Agent) -> str:
    return prompt_named(settings, "notice" if agent == "vision" else agent)


def prompt_named(settings: Settings, stem: str) -> str:
    """The user's own file of this name, if their folder has one; else the built-in prompt."""
    name = f"{stem}.md"
    if settings.prompts and not settings.prompts.is_dir():
        raise BadInput(say("environment.prompts_not_a_folder", path=settings.prompts))
    own = settings.prompts and settings.prompts / name
    source = own if own and own.exists() else files("qd_prompts") / name
    try:
        text = source.read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        raise BadInput(say("environment.prompt_unreadable", path=source, cause=error)) from None
    if not text:
        raise BadInput(say("environment.prompt_empty", path=source))
    if stem == "extractor" and len(text.encode()) > MAX_BASE_BYTES:
        raise TooLarge(say("environment.prompt_too_large", path=source, limit=MAX_BASE_BYTES))
    return text


def extractor_bundle(settings: Settings, rules: Sequence[str], edits: Sequence[PromptEdit] = ()) -> Bundle:
    """The extractor's prompt. What every account shares comes first, so that a provider can cache it."""
    base = {"base": prompt_of(settings, "extractor"), "rules": _section("Rules", rules)}
    return extraction_bundle(base, {"edits": _section("For this sheet", [e.text for e in fitting(edits)])})


def fitting(edits: Sequence[PromptEdit]) -> list[PromptEdit]:
    """The edits that there is room for; the earlier ones have it first."""
    kept, room = [], MAX_EDITS_BYTES
    for edit in edits:
        size = len(_item(edit.text).encode())
        if size <= room:
            kept.append(edit)
            room -= size
    return kept


def _section(title: str, texts: Sequence[str]) -> str:
    return f"# {title}{''.join(map(_item, texts))}" if texts else ""


def _item(text: str) -> str:
    return f"\n- {' '.join(text.split())}"
