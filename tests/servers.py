"""The real NATS, Redis and MongoDB: in containers where Docker runs, and otherwise as local processes.

A server that cannot be installed or started fails the test; nothing is skipped.
"""

import os
import re
import uuid
from contextlib import ExitStack, contextmanager
from functools import cache

import pytest

from deploy import local
from deploy.compose import docker_runs
from deploy.env_file import SETTING
from deploy.installation import CHECKOUT, LOOPBACK, USUAL_PORTS, Installation
from deploy.processes import Process, stop
from deploy.servers import NATS_CONFIG, start_server
from deploy.services import SERVICES, start_services


class System:
    """An empty NATS and database of its own, and whichever services are started on them."""

    def __init__(self, installation):
        self.installation = installation
        self.environment = installation.variables()
        self.token = self.environment["QUOTEDISPATCH_TOKEN"]

    @property
    def url(self):
        return self.environment["QUOTEDISPATCH_SERVER"]

    def start(self, names=(*SERVICES, "gateway"), **settings):
        inherited = {name: value for name, value in os.environ.items() if not SETTING.fullmatch(name)}
        start_services(self.installation, names, inherited | self.installation.server_urls() | settings)
        self.environment = self.installation.variables()
        return self

    def process(self, name):
        return Process(self.installation.folder, name)


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    """Redis and MongoDB, which all systems share."""
    installation = Installation(tmp_path_factory.mktemp("servers"))
    with _server(installation, "redis"), _server(installation, "mongo"):
        yield installation


@pytest.fixture(scope="session")
def system(servers, tmp_path_factory):
    """All five services and the gateway, with no model. Tests share it, so each uses its own accounts."""
    with _system(servers, tmp_path_factory) as empty:
        yield empty.start()


@pytest.fixture
def bare_system(servers, tmp_path_factory):
    """The servers alone."""
    with _system(servers, tmp_path_factory) as empty:
        yield empty


@pytest.fixture
def new_system(bare_system):
    """Call it, with any settings as keywords, to start a system for this test alone."""
    return bare_system.start


@pytest.fixture
async def mongo_documents(bare_system):
    from qd_cluster.mongo import MongoDocuments

    async with MongoDocuments.connect(bare_system.environment["QUOTEDISPATCH_MONGO_URL"]) as documents:
        yield documents


@pytest.fixture
async def pymongo_documents(bare_system):
    """The same adapter over the client that will take Motor's place."""
    from pymongo import AsyncMongoClient

    from qd_cluster.mongo import MongoDocuments

    async with AsyncMongoClient(bare_system.environment["QUOTEDISPATCH_MONGO_URL"]) as client:
        yield await MongoDocuments.opened(client.get_default_database())


@contextmanager
def _system(servers, tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("system"), database=uuid.uuid4().hex)
    installation.secrets, installation.ports = servers.secrets, dict(servers.ports)
    installation.claim_port("gateway")
    with _server(installation, "nats"):
        try:
            yield System(installation)
        finally:
            local.down(installation)


@contextmanager
def _server(installation, name):
    with ExitStack() as stack:
        if _in_docker():
            stack.enter_context(_container(installation, name))
        else:
            stack.callback(stop, [Process(installation.folder, name)])
            start_server(installation, name)
        yield


_in_docker = cache(docker_runs)


def _container(installation, name):
    """The image that docker-compose.yml pins."""
    from testcontainers.core.container import DockerContainer
    from testcontainers.core.wait_strategies import LogMessageWaitStrategy

    secrets = installation.secrets
    image = re.search(rf"image: ({name}:\S+)", (CHECKOUT / "docker-compose.yml").read_text())[1]
    container = DockerContainer(image)
    # `with_bind_ports` takes no address, and would publish the port to other machines.
    container.ports[f"{USUAL_PORTS[name]}/tcp"] = (LOOPBACK, installation.claim_port(name))
    if name == "nats":
        container.with_volume_mapping(str(NATS_CONFIG), "/nats.conf").with_command("--config /nats.conf")
        container.with_envs(**secrets, NATS_LISTEN='"0.0.0.0:4222"', NATS_STORE='"/data"')
    elif name == "redis":
        container.with_env("PASSWORD", secrets["REDIS_PASSWORD"])
        container.with_command(["sh", "-c", 'echo "requirepass $PASSWORD" | redis-server -'])
    else:
        root = {"USERNAME": "quotedispatch", "PASSWORD": secrets["MONGO_PASSWORD"]}
        container.with_envs(**{f"MONGO_INITDB_ROOT_{key}": value for key, value in root.items()})
    ready = {
        "nats": "Server is ready",
        "redis": "Ready to accept",
        "mongo": r"(?s)init process complete.*Waiting for",
    }
    return container.waiting_for(LogMessageWaitStrategy(ready[name]))
