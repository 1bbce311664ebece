// Memory for vector code.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "lattice/range.hpp"

namespace leapfield {

/// In bytes; also the widest vector.
inline constexpr Index kCacheLine = 64;
/// Bytes that may be read, though not written, before and after an AlignedArray.
inline constexpr Index kReadableMargin = 4 * kCacheLine;

namespace detail {
std::shared_ptr<std::byte> allocate_zeroed(Index bytes);
}

/// A zeroed array that starts on a cache line, with a readable margin on both sides. Move-only.
template <class T>
class AlignedArray {
 public:
  AlignedArray() = default;
  explicit AlignedArray(Index size) : bytes_(detail::allocate_zeroed(size * sizeof(T))), size_(size) {}
  AlignedArray(AlignedArray&&) noexcept = default;
  AlignedArray& operator=(AlignedArray&&) noexcept = default;

  Index size() const { return size_; }
  T* data() { return reinterpret_cast<T*>(bytes_.get()); }
  const T* data() const { return reinterpret_cast<const T*>(bytes_.get()); }
  T& operator[](Index i) { return data()[i]; }
  const T& operator[](Index i) const { return data()[i]; }

 private:
  std::shared_ptr<std::byte> bytes_;
  Index size_ = 0;
};

}  // namespace leapfield
