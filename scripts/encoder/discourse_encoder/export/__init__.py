"""Converts a checkpoint to the files that ship: ONNX graphs, a tokenizer and label inventories."""
