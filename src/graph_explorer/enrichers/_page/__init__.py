"""What the enrichers that capture and read pages share."""
