"""The command line. Commands import what they need inside, so that `--help` is instant."""
