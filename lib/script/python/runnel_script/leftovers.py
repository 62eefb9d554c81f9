"""The end of a script that can call out. Work that it began and did not wait for may hold a write, so that is finished."""

import sys


def watch_tasks(loop, errors):
    """Adds to `errors` that of each task which is freed before anything has seen it."""

    def on_error(_loop, report):
        errors.extend(filter(None, [report.get("exception")]))
        loop.default_exception_handler(report)

    loop.set_exception_handler(on_error)


def finish_tasks(loop, errors):
    """Runs the tasks that a top-level `await` left."""
    if loop is None or loop.is_closed():
        return
    import asyncio
    import gc

    while tasks := asyncio.all_tasks(loop):
        loop.run_until_complete(asyncio.wait(tasks))
    # A task that a variable still holds reports its error only when it is freed.
    for task in gc.get_objects():
        if isinstance(task, asyncio.Task) and task._log_traceback:
            errors.append(task.exception())


def watch_threads(errors):
    """Adds to `errors` each that ends a thread."""
    import threading

    threading.excepthook = lambda raised: raised.exc_type is SystemExit or errors.append(raised.exc_value)


def finish_threads():
    """Waits for the threads that the end of a program would, those of executors too."""
    threading = sys.modules["threading"]
    if threading.active_count() > 1:
        threading._shutdown()
