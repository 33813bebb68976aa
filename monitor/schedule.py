"""APScheduler around the job: a run at once, then on schedule, until SIGTERM or Ctrl-C."""

import logging
import signal
import threading
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from queue import Empty, SimpleQueue

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger
from apscheduler.triggers.interval import IntervalTrigger

from monitor.config import Settings
from monitor.job.alarm import raise_alarm_if_hung
from monitor.job.outcome import Outcome
from monitor.job.run import Job, explain

_STOP_SIGNALS = signal.SIGTERM, signal.SIGINT
WATCH_EVERY_SECONDS = 300.0


def keep_running(job: Job) -> Iterator[Outcome]:
    """Each run's outcome. A signal lets the run in hand finish, and a second one does not wait."""
    settings = job.rules_file.read().settings
    # Only this thread touches the scheduler: a job that did so would deadlock with its shutdown.
    events: SimpleQueue[Outcome | None] = SimpleQueue()
    stopping = threading.Event()

    def run(eager: bool = False) -> None:
        if stopping.is_set():  # it was queued behind the run in hand
            return
        try:
            events.put(job.run(eager=eager))
        except Exception as error:  # APScheduler would log it and carry on, looking healthy
            events.put(Outcome(settings, is_good=False, problems=(explain(error),)))

    def stop(*_: object) -> None:
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        events.put(None)

    def next_event() -> Outcome | None:
        while True:
            try:
                return events.get(timeout=WATCH_EVERY_SECONDS)
            except Empty:
                raise_alarm_if_hung(settings, datetime.now(UTC))

    for number in _STOP_SIGNALS:
        signal.signal(number, stop)
    scheduler = _scheduler()
    scheduler.add_job(run, args=[True])
    scheduler.add_job(run, trigger(settings), id="run")
    scheduler.start()
    try:
        while outcome := next_event():
            earlier, settings = settings, outcome.settings
            if (earlier.schedule, earlier.timezone) != (settings.schedule, settings.timezone):
                scheduler.reschedule_job("run", trigger=trigger(settings))
            if when := outcome.retry_at:
                scheduler.add_job(run, "date", run_date=when, id="retry", replace_existing=True)
            yield outcome
    finally:
        stopping.set()
        scheduler.shutdown(wait=True)
    while not events.empty():
        yield from filter(None, [events.get()])


def trigger(settings: Settings) -> BaseTrigger:
    times = settings.run_times
    if isinstance(times, timedelta):
        return IntervalTrigger(seconds=times.total_seconds(), timezone=UTC)

    def cron(**days: frozenset[int]) -> CronTrigger:
        fields = {"minute": times.minutes, "hour": times.hours, "month": times.months, **days}
        lists = {name: ",".join(map(str, sorted(values))) for name, values in fields.items()}
        return CronTrigger(**lists, timezone=settings.zone)

    # APScheduler wants both kinds of day to match, where cron is content with either.
    if times.either_day:
        return OrTrigger([cron(day=times.days), cron(day_of_week=times.weekdays)])
    return cron(day=times.days, day_of_week=times.weekdays)


def _scheduler() -> BackgroundScheduler:
    """One run at a time. A late run still happens, and one that would overlap is left out."""
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    return BackgroundScheduler(
        timezone=UTC,
        executors={"default": ThreadPoolExecutor(1)},
        job_defaults={"misfire_grace_time": None, "coalesce": True, "max_instances": 1},
    )
