"""Operations that import, export and report."""
