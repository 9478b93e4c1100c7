"""Each module here has a Typer `app` with commands of `gx`. cli/help_groups.py gives their headings in the help."""
