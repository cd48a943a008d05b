"""The rules of the proxy that most tests share."""

RULES = """
version = 1
hosts = ["127.0.0.1", "127.0.0.2"]
trusted_paths = ["/trusted/*"]
trusted_frames = ["127.0.0.4"]

[[mask]]
selector = ".review, #thread > .post, item > description, entry > content"
label = "review"

[[mask]]
selector = ":is(.outer, .other) .deep, .row:has(.flag), .lead + .next, [data-kind=user]"
label = "comment"

[[mask]]
selector = ".card"
label = "card"
links = "follow"

[[mask]]
selector = "h2.subject"
label = "title"
everywhere = true

[[mask]]
selector = ".source"
label = "source"
restore = true

[[mask]]
selector = ".avatar"
label = "name"
attributes = ["title", "data-who", "src"]

[[mask]]
selector = ".scoped"
label = "scoped"
paths = ["/products/*"]

[[mask_json]]
paths = ["/api/reviews*", "/live/*"]
jsonpath = "$.items[*].text"
label = "review"
"""
