"""The command line: arguments in, lines and an exit status out."""

import gc
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Sequence
from contextlib import closing
from io import TextIOWrapper
from pathlib import Path

from site_gen.cli import commands
from site_gen.problems import SiteGenError, UsageError, error_message
from site_gen.progress import ProgressBar

EXIT_SUCCESS = 0
EXIT_FAILURE = 1
EXIT_USAGE_ERROR = 2  # argparse exits with this status too.
EXIT_INTERRUPTED = 130  # A shell reports this status for a program that Ctrl-C has ended.
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000  # The garbage collector runs after this many new objects.
THREAD_SWITCH_SECONDS = 0.0002


def main() -> int:
    """Set this process up for a command, run the one that it was started with, and return the exit status."""
    if isinstance(sys.stdout, TextIOWrapper):
        # A letter that the terminal's encoding lacks is printed as an escape, and raises no error.
        sys.stdout.reconfigure(errors="backslashreplace")
    _treat_termination_as_ctrl_c()
    # Garbage is collected rarely, since a build makes many objects but few reference cycles.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # The threads that watch over demos make many system calls. After each, they may have to wait for the
    # interpreter lock for a whole switch interval, so that interval is kept short.
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)

    exit_status = run_command(sys.argv[1:])
    gc.freeze()  # Otherwise Python would search all of a build's objects for cycles before it exits.
    return exit_status


def _treat_termination_as_ctrl_c() -> None:
    """Have `kill` and a closed terminal raise `KeyboardInterrupt`, so that temporary folders get deleted."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    runs_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    if not runs_under_nohup:
        signal.signal(signal.SIGHUP, signal.default_int_handler)


def run_command(argv: Sequence[str]) -> int:
    """Run the command that the arguments name, print its lines, and return the exit status."""
    arguments = make_parser().parse_args(argv)
    progress = ProgressBar()
    try:
        with closing(progress):  # The bar is gone before an error is printed.
            for line in arguments.command(arguments, progress):
                print(line, flush=True)
    except (SiteGenError, OSError) as error:
        print(error_message(error), file=sys.stderr)
        return EXIT_USAGE_ERROR if isinstance(error, UsageError) else EXIT_FAILURE
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        return EXIT_INTERRUPTED
    return EXIT_SUCCESS


def make_parser() -> ArgumentParser:
    """Return the argument parser, which sets `command` to a function of `commands.py`."""
    main_parser = ArgumentParser(
        prog="site-gen", description="Builds a dictionary whose statements are recomputed."
    )
    subparsers = main_parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def add_command(
        function: Callable[..., object], summary: str, runs_demos: bool = False
    ) -> ArgumentParser:
        """Add the command that is named after a function, and return the parser for its arguments."""
        command_name = function.__name__.replace("_", "-")
        subparser = subparsers.add_parser(command_name, help=summary, description=summary)
        subparser.set_defaults(command=function)
        if runs_demos:
            subparser.add_argument(
                "--jobs", type=_positive_int, metavar="N", help="demos at a time (default: one per core)"
            )
        return subparser

    init = add_command(commands.init, "start a dictionary, with a sample entry and demo")
    init.add_argument("dir", type=Path, metavar="DIR")
    init.add_argument("--site-url", metavar="URL", help="where the site will be")
    init.add_argument("--repo-url", metavar="URL", help="its repository, for Colab links")

    new = add_command(commands.new, "write an entry and a demo to start from")
    new.add_argument("key", metavar="KEY")

    add_command(commands.check, "find every problem that shows without running a demo")

    run = add_command(commands.run, "run demos and print their blocks", runs_demos=True)
    run.add_argument("--force", action="store_true", help="run even if the stored result still holds")

    build = add_command(commands.build, "run the demos that changed and write the site", runs_demos=True)
    build.add_argument("--refresh", action="store_true", help="run network demos and make every page again")
    build.add_argument("--site-dir", type=Path, metavar="DIR", help="default: 'site_dir' of mkdocs.yml")

    serve = add_command(commands.serve, "preview the site, and reload it on every change", runs_demos=True)
    serve.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")

    verify = add_command(commands.verify, "run the downloads as a reader would, and compare", runs_demos=True)

    audit = add_command(commands.audit, "show for each check whether it can fail", runs_demos=True)
    audit.add_argument("--json", action="store_true", help="print the verdicts as a JSON list")
    audit.add_argument("--since", metavar="REV", help="only the demos that changed since this commit")

    diff = add_command(
        commands.diff, "say in Markdown what changes on the site since a commit", runs_demos=True
    )
    diff.add_argument("revision", nargs="?", default="HEAD", metavar="REV", help="default: HEAD")

    deploy = add_command(commands.deploy, "build, verify, and push the site to gh-pages", runs_demos=True)
    deploy.add_argument("--no-verify", action="store_true", help="do not run the downloads first")
    deploy.add_argument("--allow-dirty", action="store_true", help="publish what is not committed too")
    deploy.add_argument("--allow-rollback", action="store_true", help="publish from an older commit")
    deploy.add_argument("--adopt", action="store_true", help="take over other people's files on the branch")
    deploy.add_argument("--built", action="store_true", help="push the site as it was built, and run nothing")

    add_command(commands.translations, "list what is missing or out of date in each language")

    latex = add_command(commands.import_latex, "write entries from a LaTeX glossary")
    latex.add_argument(
        "files", type=Path, nargs="*", metavar="FILE", help="default: repeat the earlier imports"
    )
    latex.add_argument("--draft", action="store_true", help="give new entries 'draft: true'")
    latex.add_argument("--update", action="store_true", help="replace pictures' data with the demos' files")
    latex.add_argument("--language", metavar="CODE", help="import a translation, such as es")

    for subparser in (run, verify, audit):
        subparser.add_argument("names", nargs="*", metavar="NAME", help="default: all demos")
    for subparser in (build, deploy):
        subparser.add_argument("--scheduler", metavar="ADDRESS", help="run the demos on this Dask cluster")
    return main_parser


def _positive_int(argument: str) -> int:
    """Return the number in a command-line argument, or raise argparse's error unless it is above 0."""
    if not argument.isdecimal() or int(argument) < 1:
        raise ArgumentTypeError("should be a whole number above 0")
    return int(argument)
