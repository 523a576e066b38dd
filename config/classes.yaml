# Priority classes for a stream that can outrun the database. See docs/overload.md.
classes:
  urgent:
    priority: 6
    target: 300ms
    keywords: [outage, recall, "#breaking"]
  english:
    priority: 3
    target: 1s
    languages: [en]
  rest:
    priority: 1
    target: 5s
    shed: drop
