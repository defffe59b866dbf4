// SPDX-License-Identifier: Apache-2.0
//
// The words and this view alone, which are quick to compile.
#pragma once

#include "views/bit_span.hpp"
