"""The same as `diagrade evaluate`."""

if __name__ == "__main__":
    import sys

    from diagrade.cli import main

    sys.exit(main(["evaluate", *sys.argv[1:]]))
