#include "lattice/aligned_array.hpp"

#include <hwy/base.h>
#include <sys/mman.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>

#include "lattice/threads.hpp"

#if HWY_IS_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace leapfield {

std::shared_ptr<std::byte> detail::allocate_zeroed(Index bytes) {
  constexpr Index kHugePage = Index{1} << 21;
  // Arrays that a loop walks together start at different places in a page, or their loads wait for
  // unrelated stores.
  static std::atomic<Index> made = 0;
  const Index start = kReadableMargin + made++ % 7 * 9 * kCacheLine;
  const Index used = start + bytes + kReadableMargin;
  const Index alignment = used >= kHugePage / 8 ? kHugePage : kCacheLine;
  const Index total = round_up(used, alignment);
  auto* memory = static_cast<std::byte*>(std::aligned_alloc(alignment, total));
  if (memory == nullptr) throw std::bad_alloc();
  if (alignment == kHugePage) madvise(memory, total, MADV_HUGEPAGE);
  // The thread that first touches a page decides which socket holds it.
  const Index pieces = divide_up(used, kHugePage);
  parallel_for(pieces, used / 8, [&](Index piece) {
    const Range range = share(used, pieces, piece);
    std::memset(memory + range.begin, 0, range.size());
  });
#if HWY_IS_ASAN
  // The padding is not part of the margins.
  ASAN_POISON_MEMORY_REGION(memory, start - kReadableMargin);
  ASAN_POISON_MEMORY_REGION(memory + used, total - used);
#endif
  return {memory + start, [memory](std::byte*) { std::free(memory); }};
}

}  // namespace leapfield
