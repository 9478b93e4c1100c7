"""Operations on browser profiles."""
