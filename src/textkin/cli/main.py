"""The `textkin` program."""

import gc
import sys

import click

from textkin import __version__
from textkin.cli import authorship, collection, exploring, nearness, reporting
from textkin.core.errors import TextkinError, printable, suggestion


class _Program(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        args[0] = {"neighbours": "neighbors"}.get(args[0], args[0])
        if args[0] not in self.commands and not ctx.resilient_parsing:
            ctx.fail(f"There is no command {args[0]!r}. {suggestion(args[0], self.commands)}")
        return super().resolve_command(ctx, args)


@click.group(
    cls=_Program,
    commands=[*reporting.COMMANDS, *nearness.COMMANDS, *collection.COMMANDS, *exploring.COMMANDS, *authorship.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="\b\nExample:\n  textkin neighbors novels/ --to Dickens_Bleak_1853",
)
@click.version_option(__version__, prog_name="textkin")
def program() -> None:
    """Which of your texts are alike, why, and how sure you can be.

    Each command has its own --help.
    """


def main() -> None:
    gc.disable()  # a command is short, and collecting among its many imports would slow it by a fifth
    try:
        program(prog_name="textkin")
    except TextkinError as error:
        _fail(str(error))
    except MemoryError:
        _fail("There is not enough memory for this. Keep fewer terms with --mfw, or fewer texts with --where.")
    finally:
        gc.freeze()


def _fail(message: str) -> None:
    click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(2)
