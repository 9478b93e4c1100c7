"""Operations that read and edit nodes and links."""
