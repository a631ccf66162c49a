"""Watches a kernel from a thread of the judge, and cuts it off when it passes a limit."""

import _thread
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from autograder.sandbox.meter import Meter

TICK_SECONDS = 0.2
# The processor time after which a check's own code is taken to be stuck, as a share of a cell's.
JUDGE_SHARE, LEAST_JUDGE_SECONDS = 2, 5


class Watch:
    """`spent` is the time charged so far. The judge's own work is not charged."""

    def __init__(self, meter: Meter, cut_off: Callable[[], None], seconds: float) -> None:
        self.meter, self.cut_off, self.seconds = meter, cut_off, seconds
        self.spent, self.limit = 0.0, ""
        self.left, self.judged, self.is_waiting = seconds, 0.0, False
        self.over = threading.Event()
        self.thread = threading.Thread(target=self._watch, daemon=True)
        self.thread.start()

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Time for one cell or test. A test within a cell stops the cell's clock."""
        outer = self.left, self.is_waiting
        self.left, self.is_waiting, self.judged = seconds, False, 0.0
        try:
            yield
        finally:
            self.left, self.is_waiting = outer

    def close(self) -> None:
        self.over.set()
        self.thread.join()

    def _watch(self) -> None:
        ours = time.process_time()
        patience = max(LEAST_JUDGE_SECONDS, JUDGE_SHARE * self.meter.limits.cell_seconds)
        while not self.over.wait(TICK_SECONDS):
            family = self.meter.family()
            self.meter.pass_on_signals(family)
            charge, before, ours = self.meter.charge(family), ours, time.process_time()
            if self.is_waiting:
                self.spent, self.left = self.spent + charge, self.left - charge
            elif (judged := self.judged + ours - before) > patience:
                self.judged = 0
                _thread.interrupt_main()
            else:
                self.judged = judged
            if not self.limit and (limit := self._passed(family)):
                self.limit = limit
                self.cut_off()

    def _passed(self, family: list) -> str:
        if self.meter.is_dead():
            return "crash"
        if self.spent > self.seconds:
            return "total-time"
        return "time" if self.left < 0 else self.meter.exceeded(family)
