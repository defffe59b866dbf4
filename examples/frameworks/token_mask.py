"""Applies a token mask to logits with a PyTorch extension, and checks it against masked_fill."""

from pathlib import Path

import torch
from torch.utils.cpp_extension import load

HERE = Path(__file__).resolve().parent
load(
    "bitspan_example",
    [str(HERE / "token_mask.cu")],
    extra_include_paths=[str(HERE.parents[1] / "include")],
    extra_cuda_cflags=["-DNDEBUG"],
    is_python_module=False,
)

torch.manual_seed(1)
batch, vocabulary = 16, 50_257
allowed = torch.randint(-(2**31), 2**31, (batch, (vocabulary + 31) // 32), dtype=torch.int32).cuda()
tokens = torch.arange(vocabulary, device="cuda")
forbidden = (allowed[:, tokens // 32] >> (tokens % 32)) & 1 == 0

for dtype in (torch.float32, torch.float16, torch.bfloat16):
    padded = torch.randn(batch, 50_304, dtype=dtype, device="cuda")
    expected = padded.clone()
    expected[:, :vocabulary].masked_fill_(forbidden, -torch.inf)
    torch.ops.bitspan_example.apply_token_mask(padded[:, :vocabulary], allowed)
    torch.testing.assert_close(padded, expected, rtol=0, atol=0)
    print(f"{dtype}: {padded.isinf().sum()} of {batch * vocabulary} logits masked")
