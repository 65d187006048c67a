"""Fine-tunes a large teacher on the gold, labels more text with it, and distils small students."""
