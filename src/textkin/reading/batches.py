"""Read many documents in batches, on every core."""

import multiprocessing
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext

from textkin.core.blocks import map_blocks, usable_cores
from textkin.core.wording import on_command_line
from textkin.reading.documents import Document, Strings, batches, of_files
from textkin.reading.formats.catalog import TEXT, XML, read_each

BATCH_BYTES = 2**20
_MANY_FILES = 100  # in a batch
WORTH_PROCESSES = 1.5  # seconds of parsing; a process takes up to half a second to start
_SAMPLE_SECONDS, _PROCESS_BATCH_SECONDS = 0.02, 0.1


def map_texts[Result](
    function: Callable[[Sequence[Document], list[bytes]], Result],
    documents: Sequence[Document],
    label: str,
    threads: int | None,
) -> list[Result]:
    """Call the function, on threads, with each batch of documents and their texts."""
    cores = threads or usable_cores()
    parsed = [each for each in of_files(documents) if _is_parsed_in_python(each)]
    may_start_processes = cores > 1 and not multiprocessing.current_process().daemon
    sampled, pace = _sample(parsed) if may_start_processes else ({}, 0.0)
    seconds_left = pace * sum(each.size for each in parsed[len(sampled) :])
    one_reader = threading.Lock()

    def here(batch: Sequence[Document]) -> Result:
        if isinstance(batch, Strings):
            return function(batch, batch.utf8())
        # Threads that each make many short system calls spend their time handing the GIL to and fro.
        with one_reader if len(batch) > _MANY_FILES else nullcontext():
            texts = [sampled.pop(id(each), b"") or each.utf8() for each in batch]
        return function(batch, texts)

    if seconds_left < WORTH_PROCESSES:
        return map_blocks(here, batches(documents, BATCH_BYTES), label, threads)

    from loky import ProcessPoolExecutor  # unlike Python's own, it does not run the user's script again

    def in_a_process(batch: Sequence[Document]) -> Result:
        jobs = {
            id(each): (each.format, each.source, each.reading)
            for each in batch
            if _is_parsed_in_python(each) and id(each) not in sampled
        }
        contents = processes.submit(read_each, list(jobs.values()), on_command_line.get()).result()
        read = dict(zip(jobs, contents, strict=True))
        return function(batch, [sampled.pop(id(each), b"") or each.utf8(read.get(id(each))) for each in batch])

    with ProcessPoolExecutor(cores) as processes:
        size = min(int(_PROCESS_BATCH_SECONDS / pace), 8 * BATCH_BYTES)
        # Twice the threads, so that a process has its next batch while its last is being counted.
        return map_blocks(in_a_process, batches(documents, size), label, 2 * cores)


def _is_parsed_in_python(document: Document) -> bool:
    """Such parsers hold the GIL, so that a second thread gains nothing."""
    return document.format is not TEXT and document.format is not XML and document.size > 0 and not document.held


def _sample(documents: Sequence[Document]) -> tuple[dict[int, bytes], float]:
    """The texts of the first few, by the documents' identities, and the seconds that a byte took."""
    texts = {id(each): each.utf8() for each in documents[:1]}  # untimed, since it imports the parser
    size, seconds, start = 0, 0.0, time.thread_time()
    for document in documents[1:]:
        texts[id(document)] = document.utf8()
        size, seconds = size + document.size, time.thread_time() - start
        if seconds > _SAMPLE_SECONDS:
            break
    return texts, seconds / max(size, 1)
