"""Screen-SBERT: tokens, encoder, losses, training and evaluation."""
