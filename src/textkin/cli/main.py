"""The `textkin` program."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import Any

import click

from textkin import __version__
from textkin.cli import authorship, borrowing, collection, exploring, nearness, reporting
from textkin.cli.deferring import defer_imports
from textkin.core.errors import TextkinError
from textkin.core.wording import on_command_line, printable, suggestion

_BY_QUESTION = {
    "Where do I start?": "explore report check",
    "Which texts are alike, and why?": "neighbors explain distances related compare",
    "Do they fall into groups?": "map tree heatmap network groups outliers",
    "What are they about, and in which words?": "topics keywords terms kwic dimensions show count",
    "Who copied whom?": "reuse duplicates",
    "Who wrote it?": "attribute verify evaluate rolling changepoints sweep",
    "Is the corpus large?": "index",
}


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for question, names in _BY_QUESTION.items():
            formatter.write(f"\n{question}\n")
            with formatter.indentation():
                formatter.write_dl([(name.ljust(12), str(self.commands[name].short_help)) for name in names.split()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)
        except click.NoSuchOption as error:
            if not error.option_name.startswith("--"):
                hint = "If it begins an id, put -- before it, after all flags."
                raise click.UsageError(f"{error.format_message()} {hint}", error.ctx) from None
            raise

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        args[0] = {"neighbours": "neighbors"}.get(args[0], args[0])
        if args[0] not in self.commands and not ctx.resilient_parsing:
            ctx.fail(f"There is no command {args[0]!r}. {suggestion(args[0], self.commands)}")
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Program,
    commands=[
        *reporting.COMMANDS,
        *nearness.COMMANDS,
        *collection.COMMANDS,
        *exploring.COMMANDS,
        *borrowing.COMMANDS,
        *authorship.COMMANDS,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="\b\nExample:\n  textkin neighbors novels/ --to Dickens_Bleak_1853",
)
@click.version_option(__version__, prog_name="textkin")
def program() -> None:
    """Which of your texts are alike, why, and how sure you can be.

    Each command has its own --help.
    """


def main() -> None:
    # Python would not notice Ctrl-C inside a compiled loop. The system does, and only `replacing` has to tidy up.
    handler = signal.getsignal(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.SIG_DFL if handler is signal.default_int_handler else handler)
    token = on_command_line.set(True)
    try:
        program(prog_name="textkin")
    except TextkinError as error:
        _fail(str(error))
    except MemoryError:
        _fail("There is not enough memory for this. Keep fewer terms with --mfw, or fewer texts with --where.")
    finally:
        on_command_line.reset(token)
        signal.signal(signal.SIGINT, handler)


def run() -> None:
    """The program as a process. It leaves without Python's tidying up, which takes a tenth of a short command."""
    gc.set_threshold(200_000)  # collecting among the many objects that imports make would take another tenth
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")  # or idle BLAS threads spin on the cores that ours need
    # An argument that the locale cannot spell is taken as UTF-8, as file names are.
    if sys.getfilesystemencoding() == "ascii":
        sys.argv = [word if os.path.exists(word) else os.fsencode(word).decode(errors="replace") for word in sys.argv]
    if len(sys.argv) > 2 and {"-h", "--help"}.isdisjoint(sys.argv):
        defer_imports()
    try:
        main()
    except SystemExit as stop:
        if "distributed" in sys.modules or not isinstance(stop.code, int):
            raise
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
        os._exit(stop.code)


def _fail(message: str) -> None:
    click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(2)
