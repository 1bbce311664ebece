// HDF5 files and datasets. Every failure throws a FileError that names the file and the cause.
#pragma once

#include <filesystem>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "lattice/communicator.hpp"
#include "storage/file_error.hpp"

namespace leapfield {

namespace h5 {

using Shape = std::vector<Index>;

/// A part of a dataset. In memory it is a dense row-major array of shape `count`.
struct Box {
  Shape start;
  Shape count;
};

/// How a dataset is stored: as float64 or as int64. Reading converts from any number type.
enum class Type { real, integer };

/// What files and datasets have in common: attributes. Copies share the handle.
class Object {
 public:
  const std::filesystem::path& path() const { return path_; }

  bool has_attribute(const std::string& name) const;
  std::string text(const std::string& name) const;
  Index integer(const std::string& name) const;
  double real(const std::string& name) const;
  /// Each attribute can be set once. In a parallel file, all ranks set the same value.
  void set_text(const std::string& name, const std::string& value);
  void set_integer(const std::string& name, Index value);
  void set_real(const std::string& name, double value);

 protected:
  class Handle;
  Object(std::filesystem::path path, std::shared_ptr<Handle> handle);

  std::filesystem::path path_;
  std::shared_ptr<Handle> handle_;
};

class Dataset : public Object {
 public:
  Shape shape() const;
  /// Whether it holds reals or integers, rather than text or records.
  bool is_numeric() const;
  /// The shape of its chunks; empty if it is contiguous.
  Shape chunk() const;

  void read(const Box& box, double* out) const;
  void read(const Box& box, Index* out) const;
  /// In a parallel file each rank writes its own box, and needs no other rank for that.
  void write(const Box& box, const double* values);
  void write(const Box& box, const Index* values);
  /// Sets the first extent of a chunked dataset. Collective in a parallel file.
  void resize(Index rows);

 private:
  friend class File;
  Dataset(Object object, std::string name) : Object(std::move(object)), name_(std::move(name)) {}
  template <class T>
  void transfer(const Box& box, T* values) const;

  std::string name_;
};

class File : public Object {
 public:
  /// For reading, by this rank alone. Takes no lock.
  static File open(const std::filesystem::path& path);
  /// The file must not exist. With several ranks it is parallel, and all but `Dataset::write` is collective.
  static File create(const std::filesystem::path& path, const Communicator& writers = Communicator::self());

  bool has(const std::string& name) const;
  /// The full names of all datasets.
  std::vector<std::string> dataset_names() const;
  Dataset dataset(const std::string& name) const;
  /// Makes the groups in `name` too. With a `chunk` shape it can be resized; otherwise it is contiguous.
  Dataset create_dataset(const std::string& name, Type type, const Shape& shape, const Shape& chunk = {});

  /// Finishes a written file, and throws if that fails. Its datasets can no longer be used.
  void close();

 private:
  using Object::Object;
};

/// Whether a written file could not be closed in good order. HDF5 is then unfit to be shut down.
bool has_failed_writing();

}  // namespace h5
}  // namespace leapfield
