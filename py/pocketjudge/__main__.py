from pocketjudge.cli import main

main()
