"""Where a service's handler, or the gateway, meets the servers."""

import logging
import os

from qd_cluster.cluster import connect
from qd_cluster.file_workers import FileWorkers
from qd_cluster.logs import log_as_json
from qd_cluster.monitor import monitor_socket, serve_monitor
from qd_cluster.settings import ClusterSettings
from qd_cluster.worker import queues_of, working
from qd_runtime.context import Context
from qd_runtime.messages.message import Service
from qd_runtime.settings import Settings
from quotedispatch.lifetime import until_signalled
from quotedispatch.wiring import handler_of, model_client

logger = logging.getLogger(__name__)


async def serve_service(service: Service) -> None:
    """Returns after SIGTERM or SIGINT, once the messages in hand are finished."""
    settings, cluster_settings = _prepared(service)
    handler = handler_of(service)
    with monitor_socket(cluster_settings) as listener, FileWorkers(cluster_settings.file_workers) as workers:
        async with model_client(settings, service) as client, connect(cluster_settings) as cluster:
            ports = (cluster.store, cluster.files, cluster.bus)
            context = Context(settings, *ports, workers=workers, client=client, history=cluster.history)
            async with working(cluster, service, handler, context):
                await until_signalled(serve_monitor(cluster, queues_of(service), listener))
                logger.info("draining")


async def serve_gateway_on_cluster() -> None:
    from qd_operations.operations import Operations
    from quotedispatch.gateway import serve_gateway

    settings, cluster_settings = _prepared("gateway")
    async with connect(cluster_settings) as cluster:
        operations = Operations(cluster.store, cluster.files, cluster.bus)
        logger.info("ready")
        await until_signalled(serve_gateway(operations, settings))


def _prepared(name: str) -> tuple[Settings, ClusterSettings]:
    log_as_json(name, os.environ)
    return Settings.from_environment(os.environ), ClusterSettings.from_environment(os.environ)
