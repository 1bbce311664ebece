// Highway's settings, to be included before any of its headers.
//
// A file of vector code defines HWY_TARGET_INCLUDE as its own name and includes <hwy/foreach_target.h>,
// which compiles it once for each instruction set. HWY_DYNAMIC_DISPATCH then calls the best one.
#pragma once

// Three sets cover x86; each further one would add build time and no speed. Sets whose vectors have no
// fixed size (SVE, RVV) are left out, since they cannot be members or array elements.
#define HWY_DISABLED_TARGETS \
  (~(HWY_AVX3 | HWY_AVX2 | HWY_SSSE3 | HWY_NEON | HWY_PPC8 | HWY_EMU128 | HWY_SCALAR))

#include <hwy/targets.h>
