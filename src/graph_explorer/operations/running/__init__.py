"""Operations that start, follow and undo runs."""
