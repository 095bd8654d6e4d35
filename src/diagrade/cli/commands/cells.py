"""`diagrade cells`."""

from diagrade.cli.grid import job_configs

_USAGE = """usage: diagrade cells {train,evaluate} [--KEY VALUE]...

Check the command's options without running it, and print each run's number and folder."""


def run(arguments: list[str]) -> None:
    if arguments[:1] in (["-h"], ["--help"]):
        print(_USAGE)
        return
    for number, config in enumerate(job_configs(arguments).values()):
        print(f"{number}\t{config.out}")
