"""A pretrained encoder as one more source of evidence. Only `network` imports PyTorch."""
