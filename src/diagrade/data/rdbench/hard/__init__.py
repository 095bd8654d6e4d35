"""RD-Bench's hard tier: large, untidy flowcharts, with chained and unanswerable questions."""
