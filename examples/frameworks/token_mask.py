"""A drop-in for xgrammar's `apply_token_bitmask_inplace`. Run as a script, it is checked against `masked_fill`."""

import itertools
from pathlib import Path

import bitspan
import torch
from torch.utils.cpp_extension import load

load(
    "bitspan_example",
    [str(Path(__file__).with_suffix(".cu"))],
    extra_include_paths=[bitspan.get_include()],
    extra_cuda_cflags=["-DNDEBUG", "-O3"],
    is_python_module=False,
)


def apply_token_bitmask_inplace(
    logits: torch.Tensor,
    bitmask: torch.Tensor,
    *,
    vocab_size: int | None = None,
    indices: list[int] | torch.Tensor | None = None,
) -> None:
    """Sets a logit to -inf where its bit of the int32 `bitmask` is clear.

    Logits from `vocab_size` on stay as they are. By default that is as many as both tensors have. With `indices`, only
    those rows change, and the two tensors may have different numbers of rows.
    """
    logits, bitmask = torch.atleast_2d(logits, bitmask)
    logits = logits[:, : 32 * bitmask.shape[1] if vocab_size is None else vocab_size]
    if indices is not None:
        logits, bitmask = logits[: len(bitmask)], bitmask[: len(logits)]
        indices = torch.as_tensor(indices, dtype=torch.int32, device=logits.device).contiguous()
    torch.ops.bitspan_example.apply_token_mask(logits, bitmask, indices)


def check(device: str, dtype: torch.dtype, vocab_size: int | None, indices: list[int] | None) -> None:
    words = 1_571
    allowed = torch.randint(-(2**31), 2**31, (16 if indices is None else 12, words), dtype=torch.int32, device=device)
    logits = torch.randn(16, 50_304, dtype=dtype, device=device)
    tokens = torch.arange(vocab_size or 32 * words, device=device)
    expected = logits.clone()
    for row in range(16) if indices is None else indices:
        expected[row, : len(tokens)].masked_fill_((allowed[row, tokens // 32] >> (tokens % 32)) & 1 == 0, -torch.inf)
    apply_token_bitmask_inplace(logits, allowed, vocab_size=vocab_size, indices=indices)
    torch.testing.assert_close(logits, expected, rtol=0, atol=0)


if __name__ == "__main__":
    torch.manual_seed(1)
    dtypes = (torch.float32, torch.float16, torch.bfloat16)
    for device in ("cpu", "cuda") if torch.cuda.is_available() else ("cpu",):
        for dtype, vocab_size, indices in itertools.product(dtypes, (None, 50_257), (None, [], [11, 0, 5])):
            check(device, dtype, vocab_size, indices)
        print(f"{device}: the same as masked_fill")
