"""The recipe that trains and exports the transformer model of Discourse Lens."""
