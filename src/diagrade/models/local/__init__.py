"""Models run in this process by transformers: the fast packed path and the plain one."""
