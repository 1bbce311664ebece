// Preloaded into the program, this makes one of its writes, syncs or renames fail, or kills it there.
//
//   FAULT_FOLDER  only calls on files under this folder count
//   FAULT_AT      the number of the call, from 1; without it, each call is listed on stderr
//   FAULT_KIND    "error" fails that call, "full" fails it and every later write, "kill" sends SIGKILL
//   FAULT_RANK    the one rank that suffers
#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

std::string setting(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

std::string path_of(int descriptor) {
  std::array<char, 4096> path{};
  const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
  return readlink(link.c_str(), path.data(), path.size() - 1) > 0 ? path.data() : "";
}

bool strikes(const std::string& call, const std::string& path) {
  static long calls = 0;
  const bool is_data = path.find("/.lock") == std::string::npos && path.find("locktest") == std::string::npos;
  if (!path.starts_with(setting("FAULT_FOLDER", "?")) || !is_data) return false;
  if (setting("OMPI_COMM_WORLD_RANK", "0") != setting("FAULT_RANK", "0")) return false;
  const long at = std::stol(setting("FAULT_AT", "0"));
  if (at == 0) std::fprintf(stderr, "call %s %s\n", call.c_str(), path.c_str());
  const std::string kind = setting("FAULT_KIND");
  ++calls;
  if (calls != at && !(kind == "full" && call == "write" && calls > at)) return false;
  if (kind == "kill") std::raise(SIGKILL);
  errno = kind == "full" ? ENOSPC : EIO;
  return true;
}

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

ssize_t pwrite(int file, const void* bytes, size_t count, off_t at) {
  return strikes("write", path_of(file)) ? -1 : original<decltype(pwrite)>("pwrite")(file, bytes, count, at);
}

ssize_t pwrite64(int file, const void* bytes, size_t count, off64_t at) {
  return pwrite(file, bytes, count, at);
}

ssize_t pwritev(int file, const iovec* parts, int count, off_t at) {
  return strikes("write", path_of(file)) ? -1
                                         : original<decltype(pwritev)>("pwritev")(file, parts, count, at);
}

int fsync(int file) { return strikes("sync", path_of(file)) ? -1 : original<decltype(fsync)>("fsync")(file); }

int rename(const char* from, const char* to) noexcept {
  return strikes("rename", to) ? -1 : original<decltype(rename)>("rename")(from, to);
}
}
