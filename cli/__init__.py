"""The `exactmines` command: one module a subcommand, which parses, calls the library, prints and exits."""
