// SPDX-License-Identifier: Apache-2.0
//
// If the copies shared a symbol, the first one's definition would serve them all.

namespace checked {
bool is_checked();
}
namespace unchecked {
bool is_checked();
}
namespace other_version {
bool is_checked();
}

int main() { return checked::is_checked() && !unchecked::is_checked() && other_version::is_checked() ? 0 : 1; }
