"""PyTorch's operations, in the library's numbers."""
