"""MiniMax's separate route for one picture, for those of its models that cannot see."""

from collections.abc import Sequence

from qd_transport._dialects import base
from qd_transport._errors import Misconfigured
from qd_transport._exchange import Request
from qd_transport._json import JsonObject, Node
from qd_transport._providers import Quirks


class MiniMaxVlm:
    def url(self, base_url: str) -> str:
        return base_url + "/coding_plan/vlm"

    def write(self, request: Request) -> JsonObject:
        message, *later = base.turns(request)
        if later or request.tools or len(message.pictures) != 1:
            raise Misconfigured(f"{request.model} sees only one picture at a time, without tools or history.")
        prompt = "\n\n".join(filter(None, (request.system + request.system_suffix, message.text)))
        return {"prompt": prompt, "image_url": message.pictures[0].data_uri}

    def is_reply(self, body: Node) -> bool:
        return isinstance(body["content"].value, str)

    def read(self, body: Node, sent: Node, quirks: Quirks) -> base.ParsedReply:
        return base.ParsedReply(body["content"].text, (), None, "complete", "success", base.one_call())

    def text_in(self, event: Node) -> str:
        return ""

    def assemble(self, events: Sequence[Node]) -> JsonObject:
        """This route does not stream, so a stream is not its reply."""
        return {}
