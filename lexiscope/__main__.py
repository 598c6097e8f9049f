from lexiscope.cli.main import main

main()
