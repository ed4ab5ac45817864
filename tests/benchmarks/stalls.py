import time

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer


def run_until(condition):
    """Runs a real event loop, and returns the longest that it was kept from a 2 ms timer."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if condition():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return np.diff(ticks).max()
