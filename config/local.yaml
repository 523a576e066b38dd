# For one machine: tweetstorm run --config config/local.yaml SOURCE...
# These are the defaults. docs/settings.md lists every setting.
model: default
engine: auto
corpus: default
batch:
  size: 50000
  max-wait: 1s
asterixdb:
  dataverse: TweetSentimentAnalysis
  embedded-heap: 2GiB
