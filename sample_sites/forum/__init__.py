"""A client-rendered forum, whose owner declares its regions at /.well-known/maskproxy.json."""
