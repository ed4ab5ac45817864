import statistics
import time

LINES = []


def timed(work, repeats=1):
    """The median seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def ratio(work, ours, peer, theirs, remark=""):
    LINES.append(f"{work:<52}{duration(ours):>9}  {peer:<16}{duration(theirs):>9}{theirs / ours:>7.1f}x  {remark}")


def figure(work, seconds, remark=""):
    LINES.append(f"{work:<52}{duration(seconds):>9}  {remark}")
