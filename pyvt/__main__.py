from pyvt.cli import main

main()
