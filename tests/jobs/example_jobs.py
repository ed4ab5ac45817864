"""Jobs for a worker to import."""

import os
import time

from explorer import InputError
from explorer.progress import Status


def echo(value, progress):
    print("A library's chatter must not reach the messages.", flush=True)
    progress(Status("echoing", 0.5))
    return value


def polite(progress):
    while True:
        progress(Status("working"))
        time.sleep(0.01)


def stubborn(progress):
    progress(Status("working"))
    time.sleep(600)


def die_holding(value, progress):
    die(progress)


def slow_to_die(progress):
    """As a process that is killed, whose pipes close before it has ended."""
    try:
        polite(progress)
    finally:
        os.closerange(3, 256)
        time.sleep(600)


def refuse(progress):
    raise InputError("No.")


def crash(progress):
    return 1 / 0


def die(progress):
    os._exit(9)
