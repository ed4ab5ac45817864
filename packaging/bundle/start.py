"""The bundle's one program, which is also its workers."""

import multiprocessing
import sys
from pathlib import Path

from explorer.cli import main
from explorer.jobs.worker import WORKER_FLAG
lazy from explorer.jobs import child

multiprocessing.freeze_support()
if sys.argv[1:2] == [WORKER_FLAG]:
    child.main(Path(sys.argv[2]))
sys.exit(main())
