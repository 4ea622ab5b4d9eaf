"""`python -m catan_diplo_train` is the `catan-diplo` command."""

from catan_diplo_train.cli import main

main()
