"""What the look-ups in registers and public sources share."""
