"""From the settings to each agent's model."""

import os
from collections.abc import Iterable

from qd_agents.prompts import prompt_of
from qd_errors import BadInput
from qd_messages import say
from qd_runtime.settings import Agent, Settings
from qd_transport import HttpClient, Misconfigured, Model, Price


def model_for(settings: Settings, agent: Agent) -> Model:
    name = settings.model_of(agent)
    if name is None:
        raise BadInput(say("environment.no_model", agent=agent))
    try:
        model = Model.named(
            name,
            os.environ,
            base_url=settings.address_of(agent),
            temperature=settings.auditor_temperature if agent == "auditor" else None,
            max_tokens=settings.max_tokens,
            deadline_s=settings.model_deadline_s,
        )
    except Misconfigured as error:
        raise BadInput(say("environment.bad_model", agent=agent, cause=error)) from None
    if model.price or not settings.model_price:
        return model
    fresh, cached, output = settings.model_price
    return model.model_copy(update={"price": Price(input=fresh, cached=cached, output=output)})


def checked_client(settings: Settings, agents: Iterable[Agent]) -> HttpClient:
    """A client for these agents, once their settings and prompts have proved usable."""
    for agent in agents:
        model_for(settings, agent)
        prompt_of(settings, agent)
    try:
        return HttpClient(dump_to=settings.dump_payloads)
    except Misconfigured as error:
        raise BadInput(str(error)) from None
