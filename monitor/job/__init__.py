"""One run of the scheduled job: load, judge, queue, write the pages, send. Safe to repeat."""
