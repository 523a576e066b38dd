# Small windows, written one after the other: see "Streams" in docs/performance.md.
batch:
  max-wait: 10ms
asterixdb:
  writers: 1
