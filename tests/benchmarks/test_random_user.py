import gc
import time
from statistics import median

import psutil
from PySide6.QtWidgets import QApplication

from tests.benchmarks.report import figure
from tests.gui.random_user import RandomUser


def test_5000_random_actions(app, tmp_path):
    user, started, process, readings = RandomUser(app, tmp_path, seed=0), time.perf_counter(), psutil.Process(), []
    for _ in range(10):
        user.act(500)
        while app.state.spaces:
            app.workspace.close_space(app.state.spaces[0])
        user.check()
        gc.collect()
        files = list(app.workspace.shared_folder.path.glob("*/*"))
        readings.append((process.memory_info().rss >> 20, len(QApplication.allWidgets()), len(files)))
        print(readings[-1], flush=True)
    megabytes, widgets, files = zip(*readings, strict=True)
    figure("5,000 random actions", time.perf_counter() - started, f"MB {megabytes}; widgets {widgets}; files {files}")
    holders = [each for each in (process, *process.children()) if each.status() != psutil.STATUS_ZOMBIE]
    mapped = {each.path for holder in holders for each in holder.memory_maps()}
    unused = set(map(str, app.workspace.shared_folder.path.glob("*/*"))) - mapped
    user.leave()
    # Medians, as a reading may catch the arrays of a job that is being cancelled.
    assert median(megabytes[7:]) < 1.15 * median(megabytes[3:7])
    assert not unused
