# For storm jar; see docs/cluster.md. docs/settings.md lists every setting.
engine: auto
topology:
  name: tweetstorm
  workers: 2
  worker-heap: 768MiB
asterixdb:
  url: http://asterixdb.example.org:19002
