"""The `rushdeck` command."""

from importlib import import_module

import click

# Each is imported only when asked for: `verify` should not wait for a database driver.
_MODULES = {
    "serve": "serve.command",
    "demo": "demo",
    "play": "terminal_game.play",
    "bot": "bot",
    "verify": "verify",
    "deal": "solve",
    "solve": "solve",
    "migrate": "migrate",
    "admin": "admin",
    "backup": "backup",
    "copy-database": "copy_database",
    "load": "load",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        module = import_module(f"{__name__}.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        _read_options_from_environment(command)
        return command


def _read_options_from_environment(command: click.Command) -> None:
    for option in command.params:
        if isinstance(option, click.Option) and option.envvar is None:
            flag = max(option.opts, key=len)
            option.envvar = "RUSHDECK_" + flag.lstrip("-").replace("-", "_").upper()
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            _read_options_from_environment(subcommand)


@click.group(cls=_Commands, context_settings={"show_default": True, "max_content_width": 100})
@click.version_option(package_name="rushdeck")
def main() -> None:
    """A competitive solitaire server.

    Every option is also an environment variable: --database-url is RUSHDECK_DATABASE_URL.
    """
