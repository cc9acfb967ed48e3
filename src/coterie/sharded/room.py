"""How much one task may hold, and the refusal of machines that are too small."""

from coterie.cluster.stages import WorkerMemory
from coterie.errors import InputError, spelled
from coterie.readers import limits
from coterie.sharded.pieces import Piece

# Rounded up from measurements.
_IDLE_BYTES = 320 << 20  # a worker that has loaded Coterie
_BYTES_PER_ROW = 250  # in reading two numbers
_BYTES_PER_PERSON = 300  # in a shard
_BYTES_PER_LINK = {False: 40, True: 90}  # in a shard, by whether links have weights
_SHARED_BYTES_PER_PERSON = 16  # of the whole network
_CALLER_BYTES_PER_PERSON = 70  # with an id of 16 characters
_USABLE = 0.8  # of its limit; there Dask pauses a worker
_LEAST_TASK_BYTES = 16 << 20


def check_caller(origin: str, people: int) -> None:
    if people > limits.MOST_NODES:
        raise InputError(f"{origin} has {people:,} people, past the limit of {limits.MOST_NODES:,}; read a part of it")
    limits.check_memory(f"the result for the {people:,} people of {origin}", people * _CALLER_BYTES_PER_PERSON)


class Room:
    """What the smallest worker has for each of its threads."""

    def __init__(self, worker: WorkerMemory) -> None:
        self._worker = worker
        self._check("any task", _LEAST_TASK_BYTES, "")
        # Half, since Dask keeps results beside the running tasks, and spills them only once memory is short.
        self.rows = int((_USABLE * worker.limit - _IDLE_BYTES) / worker.threads / 2 / _BYTES_PER_ROW)

    def check_piece(self, piece: Piece) -> None:
        what = f"the {piece.rows:,} lines of {piece.path} at once"
        self._check(
            what, piece.load * _BYTES_PER_ROW, f", or cut the file into parts. It is read whole as {piece.why_whole}"
        )

    def check_shard(self, people: int, links: int, *, weighted: bool = False, everyone: int = 0) -> None:
        needed = people * _BYTES_PER_PERSON + links * _BYTES_PER_LINK[weighted]
        cure = f", or raise {spelled('shards')}"
        self._check(f"a shard of about {links:,} links", needed, cure, everyone * _SHARED_BYTES_PER_PERSON)

    def _check(self, what: str, per_task: int, cure: str, shared: int = 0) -> None:
        address, limit, threads = self._worker
        if (needed := (_IDLE_BYTES + shared + threads * per_task) / _USABLE) > limit:
            each = f" on each of its {threads} threads" * (threads > 1)
            raise InputError(
                f"the worker {address} has {limit / 2**20:,.0f} MiB, and needs about {needed / 2**20:,.0f} MiB "
                f"for {what}{each}; give it more{cure}"
            )
