"""What the benchmarks of whole proxies share."""
