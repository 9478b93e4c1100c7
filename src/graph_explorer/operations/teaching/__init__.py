"""Operations on types and their selectors."""
