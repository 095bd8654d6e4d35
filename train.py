"""The same as `diagrade train`."""

if __name__ == "__main__":
    import sys

    from diagrade.cli import main

    sys.exit(main(["train", *sys.argv[1:]]))
