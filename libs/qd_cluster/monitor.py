"""A service's `/health` and `/metrics`."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Sequence
from contextlib import suppress

import uvicorn
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from qd_cluster.cluster import Cluster
from qd_cluster.settings import ClusterSettings
from qd_cluster.streams import Queue, using_nats
from qd_errors import BadInput, Unavailable
from qd_messages import say

_CHECK_SECONDS = 2

logger = logging.getLogger(__name__)


def monitor_socket(settings: ClusterSettings) -> socket.socket:
    try:
        return socket.create_server((settings.health_host, settings.health_port))
    except OSError as error:
        raise BadInput(say("servers.cannot_listen", cause=error.strerror)) from None


async def serve_monitor(cluster: Cluster, queues: Sequence[Queue], listener: socket.socket) -> None:
    """Serve until cancelled."""

    async def health(_: Request) -> Response:
        checks = {
            "nats": _measure(cluster, queues),
            "mongo": cluster.documents.ping(),
            "redis": cluster.history.ping(),
        }
        passed = await asyncio.gather(*map(_passes, checks.values()))
        return JSONResponse(dict(zip(checks, passed, strict=True)), 200 if all(passed) else 503)

    async def metrics(_: Request) -> Response:
        await _passes(_measure(cluster, queues))
        return Response(generate_latest(cluster.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    app = Starlette(routes=[Route("/health", health), Route("/metrics", metrics)])
    config = uvicorn.Config(app, lifespan="off", ws="none", log_config=None, log_level="warning")
    logger.info("ready", extra={"details": {"health_port": listener.getsockname()[1]}})
    await uvicorn.Server(config).serve([listener])


async def _measure(cluster: Cluster, queues: Sequence[Queue]) -> None:
    for queue in queues:
        with using_nats():
            info = await cluster.nats.jetstream().consumer_info(queue.stream, queue.name)
        cluster.metrics.queue_depth.labels(queue.name).set(
            (info.num_pending or 0) + (info.num_ack_pending or 0)
        )


async def _passes(check: Awaitable[None]) -> bool:
    with suppress(Unavailable, TimeoutError):
        await asyncio.wait_for(check, _CHECK_SECONDS)
        return True
    return False
