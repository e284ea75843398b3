from textkin.cli.main import run

run()
