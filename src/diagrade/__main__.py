"""`python -m diagrade`."""

from diagrade.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
