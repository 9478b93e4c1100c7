"""Heavy parts that few commands need, which are installed into the app folder at first need."""
