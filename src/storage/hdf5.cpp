#include "storage/hdf5.hpp"

#include <fmt/format.h>
#include <hdf5.h>

#include <algorithm>
#include <type_traits>
#include <utility>

#include "storage/parallel_failure.hpp"

namespace leapfield::h5 {
namespace {

int unfinished_files = 0;

void start_library() {
  [[maybe_unused]] static const bool started = [] {
    H5dont_atexit();  // After a failed write, HDF5's own clean-up crashes.
    return H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr) >= 0;
  }();
}

/// The innermost entry of HDF5's error stack, or the system's words if it quotes those.
std::string last_cause() {
  std::string cause = "unknown cause";
  const auto keep_first = [](unsigned position, const H5E_error2_t* error, void* text) -> herr_t {
    if (position == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  const std::string_view quote = "error message = '";
  if (const std::size_t at = cause.find(quote); at != std::string::npos) {
    const std::size_t begin = at + quote.size();
    return cause.substr(begin, cause.find('\'', begin) - begin);
  }
  if (cause == "file signature not found") return "it is not an HDF5 file, or its start is damaged";
  return cause;
}

/// One thing being done to a file. Passes on the results of HDF5's calls, and throws on those that failed.
struct Attempt {
  const std::filesystem::path& file;
  const char* verb;
  std::string_view object = "the file";

  template <class Result>
  Result operator()(Result result) const {
    if (const std::optional<std::string> cause = take_parallel_failure()) fail(*cause);
    if (result < 0) fail(last_cause());
    return result;
  }
  [[noreturn]] void fail(const std::string& cause) const {
    throw FileError(file, fmt::format("cannot {} {}: {}", verb, object, cause));
  }
};

/// Owns an identifier of any kind.
class Id {
 public:
  explicit Id(hid_t id) : id_(id) {}
  Id(const Id&) = delete;
  Id& operator=(const Id&) = delete;
  ~Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

std::vector<hsize_t> extents(const Shape& shape) { return {shape.begin(), shape.end()}; }

hid_t simple_space(const Shape& shape) {
  return H5Screate_simple(static_cast<int>(shape.size()), extents(shape).data(), nullptr);
}

hid_t file_access() {
  start_library();
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 10, 7)
  H5Pset_file_locking(access, false, true);  // A file is never changed once it has its name.
#endif
  // Data goes straight between our buffers and the file.
  H5Pset_sieve_buf_size(access, 0);
  // The index of the chunks takes ten times its nominal size in the cache, and is walked in order anyway.
  H5AC_cache_config_t cache{.version = H5AC__CURR_CACHE_CONFIG_VERSION};
  H5Pget_mdc_config(access, &cache);
  cache.min_size = cache.initial_size = cache.max_size = 256 << 10;
  H5Pset_mdc_config(access, &cache);
  return access;
}

/// A cache only copies whole chunks about, unless they are compressed.
hid_t dataset_access(std::size_t cache_bytes) {
  const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
  H5Pset_chunk_cache(access, cache_bytes > 0 ? 10007 : 0, cache_bytes, 1);
  return access;
}

void read_attribute(const Attempt& check, hid_t object, const std::string& name, hid_t type, void* out) {
  const Id attribute(check(H5Aopen(object, name.c_str(), H5P_DEFAULT)));
  if (H5Sget_simple_extent_npoints(Id(H5Aget_space(attribute))) != 1) check.fail("it is not a single value");
  check(H5Aread(attribute, type, out));
}

void write_attribute(const Attempt& check, hid_t object, const std::string& name, hid_t type,
                     const void* value) {
  const Id space(H5Screate(H5S_SCALAR));
  const Id attribute(check(H5Acreate2(object, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT)));
  check(H5Awrite(attribute, type, value));
}

}  // namespace

class Object::Handle : public Id {
 public:
  Handle(hid_t id, bool written) : Id(id), is_written(written) {}
  /// After a failure, closing may crash, or wait for ranks that have not failed.
  ~Handle() {
    if (is_written && std::uncaught_exceptions() > 0) release();
  }
  const bool is_written;
};

Object::Object(std::filesystem::path path, std::shared_ptr<Handle> handle)
    : path_(std::move(path)), handle_(std::move(handle)) {}

bool Object::has_attribute(const std::string& name) const {
  return Attempt{path_, "read", name}(H5Aexists(*handle_, name.c_str())) > 0;
}

std::string Object::text(const std::string& name) const {
  const Attempt check{path_, "read", name};
  const Id type(check(H5Aget_type(Id(check(H5Aopen(*handle_, name.c_str(), H5P_DEFAULT))))));
  if (H5Tget_class(type) != H5T_STRING) check.fail("it is not text");
  if (H5Tis_variable_str(type) > 0) {
    char* letters = nullptr;
    read_attribute(check, *handle_, name, type, &letters);
    const std::unique_ptr<char, herr_t (*)(void*)> owned(letters, H5free_memory);
    return letters != nullptr ? letters : "";
  }
  std::string value(H5Tget_size(type), '\0');
  read_attribute(check, *handle_, name, type, value.data());
  return value.substr(0, value.find('\0'));
}

Index Object::integer(const std::string& name) const {
  Index value = 0;
  read_attribute({path_, "read", name}, *handle_, name, H5T_NATIVE_INT64, &value);
  return value;
}

double Object::real(const std::string& name) const {
  double value = 0;
  read_attribute({path_, "read", name}, *handle_, name, H5T_NATIVE_DOUBLE, &value);
  return value;
}

void Object::set_text(const std::string& name, const std::string& value) {
  const Id type(H5Tcopy(H5T_C_S1));  // of fixed length, since only that can be written in parallel
  H5Tset_size(type, value.size() + 1);
  H5Tset_cset(type, H5T_CSET_UTF8);
  write_attribute({path_, "write", name}, *handle_, name, type, value.c_str());
}

void Object::set_integer(const std::string& name, Index value) {
  write_attribute({path_, "write", name}, *handle_, name, H5T_NATIVE_INT64, &value);
}

void Object::set_real(const std::string& name, double value) {
  write_attribute({path_, "write", name}, *handle_, name, H5T_NATIVE_DOUBLE, &value);
}

Shape Dataset::shape() const {
  const Attempt check{path_, "read", name_};
  const Id space(check(H5Dget_space(*handle_)));
  std::vector<hsize_t> sizes(check(H5Sget_simple_extent_ndims(space)));
  check(H5Sget_simple_extent_dims(space, sizes.data(), nullptr));
  return {sizes.begin(), sizes.end()};
}

bool Dataset::is_numeric() const {
  const H5T_class_t kind = H5Tget_class(Id(H5Dget_type(*handle_)));
  return kind == H5T_FLOAT || kind == H5T_INTEGER;
}

Shape Dataset::chunk() const {
  const Id creation(H5Dget_create_plist(*handle_));
  if (H5Pget_layout(creation) != H5D_CHUNKED) return {};
  std::vector<hsize_t> sizes(shape().size());
  H5Pget_chunk(creation, static_cast<int>(sizes.size()), sizes.data());
  return {sizes.begin(), sizes.end()};
}

template <class T>
void Dataset::transfer(const Box& box, T* values) const {
  const Attempt check{path_, std::is_const_v<T> ? "write" : "read", name_};
  const Id in_file(check(H5Dget_space(*handle_)));
  if (H5Sget_simple_extent_ndims(in_file) != std::ssize(box.count))
    check.fail("it has the wrong number of axes");
  if (std::ranges::find(box.count, 0) != box.count.end()) return;
  check(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, extents(box.start).data(), nullptr,
                            extents(box.count).data(), nullptr));
  // With any other shape than the selection's, HDF5 maps chunks element by element.
  const Id in_memory(check(simple_space(box.count)));
  const hid_t type = std::is_floating_point_v<T> ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64;
  if constexpr (std::is_const_v<T>) {
    check(H5Dwrite(*handle_, type, in_memory, in_file, H5P_DEFAULT, values));
  } else {
    check(H5Dread(*handle_, type, in_memory, in_file, H5P_DEFAULT, values));
  }
}

void Dataset::read(const Box& box, double* out) const { transfer(box, out); }
void Dataset::read(const Box& box, Index* out) const { transfer(box, out); }
void Dataset::write(const Box& box, const double* values) { transfer(box, values); }
void Dataset::write(const Box& box, const Index* values) { transfer(box, values); }

void Dataset::resize(Index rows) {
  Shape sizes = shape();
  sizes.front() = rows;
  Attempt{path_, "extend", name_}(H5Dset_extent(*handle_, extents(sizes).data()));
}

File File::open(const std::filesystem::path& path) {
  const Id access(file_access());
  const hid_t id = Attempt{path, "read"}(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
  return {path, std::make_shared<Handle>(id, false)};
}

File File::create(const std::filesystem::path& path, const Communicator& writers) {
  const Attempt check{path, "create"};
  const Id access(file_access());
  // The oldest format whose headers and attributes carry checksums.
  check(H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  if (writers.size() > 1) check(H5Pset_fapl_mpio(access, writers.handle(), MPI_INFO_NULL));
  ++unfinished_files;
  const hid_t id = check(H5Fcreate(path.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, access));
  return {path, std::make_shared<Handle>(id, true)};
}

bool File::has(const std::string& name) const { return H5Lexists(*handle_, name.c_str(), H5P_DEFAULT) > 0; }

std::vector<std::string> File::dataset_names() const {
  std::vector<std::string> names;
  const auto collect = [](hid_t group, const char* name, const H5L_info_t* /*link*/, void* found) -> herr_t {
    const Id dataset(H5Dopen2(group, name, H5P_DEFAULT));
    if (dataset >= 0) static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return 0;
  };
  Attempt{path_, "read"}(H5Lvisit(*handle_, H5_INDEX_NAME, H5_ITER_INC, collect, &names));
  return names;
}

Dataset File::dataset(const std::string& name) const {
  const Attempt check{path_, "read", name};
  const auto open = [&](std::size_t cache_bytes) {
    const Id access(dataset_access(cache_bytes));
    return std::make_shared<Handle>(check(H5Dopen2(*handle_, name.c_str(), access)), false);
  };
  std::shared_ptr<Handle> handle = open(0);
  if (H5Pget_nfilters(Id(H5Dget_create_plist(*handle))) > 0) {
    handle.reset();
    handle = open(32 << 20);
  }
  return {File(path_, handle), name};
}

Dataset File::create_dataset(const std::string& name, Type type, const Shape& shape, const Shape& chunk) {
  const Attempt check{path_, "create", name};
  const auto axes = static_cast<int>(shape.size());
  const Id links(H5Pcreate(H5P_LINK_CREATE));
  const Id creation(H5Pcreate(H5P_DATASET_CREATE));
  const Id access(dataset_access(0));
  H5Pset_create_intermediate_group(links, 1);
  H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
  H5Pset_obj_track_times(creation, false);
  std::vector<hsize_t> limits = extents(shape);
  if (!chunk.empty()) {
    check(H5Pset_chunk(creation, axes, extents(chunk).data()));
    limits.front() = H5S_UNLIMITED;
  }
  const Id space(check(H5Screate_simple(axes, extents(shape).data(), limits.data())));
  const hid_t stored = type == Type::real ? H5T_IEEE_F64LE : H5T_STD_I64LE;
  const hid_t id = check(H5Dcreate2(*handle_, name.c_str(), stored, space, links, creation, access));
  return {File(path_, std::make_shared<Handle>(id, handle_->is_written)), name};
}

void File::close() {
  const Attempt check{path_, "finish"};
  // HDF5 puts off closing a file, and so reporting a failure, while any of its datasets is open.
  constexpr unsigned kOwnDatasets = H5F_OBJ_DATASET | H5F_OBJ_LOCAL;
  std::vector<hid_t> datasets(check(H5Fget_obj_count(*handle_, kOwnDatasets)));
  if (!datasets.empty()) check(H5Fget_obj_ids(*handle_, kOwnDatasets, datasets.size(), datasets.data()));
  for (const hid_t dataset : datasets) check(H5Dclose(dataset));
  check(H5Fclose(handle_->release()));
  --unfinished_files;
}

bool has_failed_writing() { return unfinished_files > 0; }

}  // namespace leapfield::h5
