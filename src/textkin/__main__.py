from textkin.cli.main import main

main()
