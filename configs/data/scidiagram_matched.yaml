# Every method gets each of the eleven images alone.
protocol: matched
