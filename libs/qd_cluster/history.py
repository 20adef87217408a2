"""The transport's `History` in Redis. A session that expired or was lost is rebuilt from MongoDB."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractContextManager, asynccontextmanager
from typing import Self

from redis.asyncio import Redis
from redis.exceptions import RedisError

from qd_cluster.outage import outage_of
from qd_errors import BadInput
from qd_messages import say
from qd_transport import Message

EXPIRY_SECONDS = 3 * 86_400
_PATIENCE_SECONDS = 10
_APPEND = """
if redis.call('LLEN', KEYS[1]) ~= tonumber(ARGV[1]) then return 0 end
for i = 3, #ARGV do redis.call('RPUSH', KEYS[1], ARGV[i]) end
redis.call('EXPIRE', KEYS[1], ARGV[2])
return 1
"""


class RedisHistory:
    def __init__(self, redis: Redis) -> None:
        self._redis = redis
        self._append = redis.register_script(_APPEND)

    @classmethod
    @asynccontextmanager
    async def connect(cls, url: str) -> AsyncIterator[Self]:
        try:
            redis = Redis.from_url(url, socket_timeout=_PATIENCE_SECONDS)
        except ValueError:
            raise BadInput(
                say("servers.bad_address", variable="QUOTEDISPATCH_REDIS_URL", server="Redis")
            ) from None
        async with redis:
            history = cls(redis)
            await history.ping()
            yield history

    async def ping(self) -> None:
        with _using_redis():
            await self._redis.ping()

    async def load(self, session: str) -> Sequence[Message]:
        with _using_redis():
            stored = await self._redis.lrange(_key(session), 0, -1)
        return [Message.model_validate_json(entry) for entry in stored]

    async def append(self, session: str, position: int, messages: Sequence[Message]) -> bool:
        entries = [message.model_dump_json() for message in messages]
        with _using_redis():
            return bool(await self._append([_key(session)], [position, EXPIRY_SECONDS, *entries]))


def _key(session: str) -> str:
    return f"quotedispatch:session:{session}"


def _using_redis() -> AbstractContextManager[None]:
    return outage_of("Redis", RedisError, OSError)
