"""The one matcher behind `compare`, `duplicates` and `screen`. Each feature moves the score and gives a reason."""
