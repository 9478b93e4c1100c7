"""Operations that show where facts came from, and how they changed."""
