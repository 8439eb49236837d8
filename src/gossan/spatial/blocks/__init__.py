"""Block models: where the blocks are, and what is worked out from their grades."""
