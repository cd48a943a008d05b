"""Small fictional sites, seeded with prompt injections, for the demo and the tests."""
