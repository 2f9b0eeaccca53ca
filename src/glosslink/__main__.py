from glosslink.cli import main

main()
