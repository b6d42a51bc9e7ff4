"""All that needs PyTorch. The rest of the package imports it only when it is used.

In one of our arithmetics, a call goes through `calls`, which sees PyTorch's Python functions, and `dispatch`, which
sees ATen's operations. Then `operations` or `writes` computes it, by a formula that `catalogue` lists, and `stores`
keeps its numbers. In a float, `floats` lets PyTorch's own kernels compute it. These terms are used throughout:

block    The code inside one `using`.
run      One of the calls that `prove` or `first_difference` makes to the user's function.
earlier  A tensor is earlier if it was made before the block.
held     A tensor is held if its numbers are ours, so that the bytes of its storage mean nothing.
blank    A result that PyTorch computed from stand-ins. It has the shape, dtype and strides that our result needs.
shadow   The exact numbers that a block wrote into an ordinary tensor, which itself has the nearest floats.
twin     A copy of an earlier storage, in the dtype of a block of floats.
truth    A Boolean value, which may depend on unknowns.
"""
