// Configurations written on any process grid read back the same, with the same checksums.
#include <gtest/gtest.h>

#include <bit>

#include "storage/configuration_writer.hpp"
#include "storage/configurations.hpp"
#include "storage/run_folder.hpp"
#include "support/fixtures.hpp"
#include "support/scratch_folder.hpp"

namespace leapfield {
namespace {

using namespace fixtures;

void write(const RunFolder& run, const Geometry& geometry, Range trajectories) {
  const Provenance provenance{.input = {.size = geometry.size(), .action = phi4(1, 1, 2)}};
  ConfigurationWriter writer(run.path / "draft.h5", geometry, provenance, 2);
  for (Index number = trajectories.begin; number < trajectories.end; ++number)
    writer.append(number, noise(geometry, 2, number));
  writer.finish();
  writer.draft().publish(run.configuration_file(trajectories.begin));
}

TEST(DistributedStorage, ConfigurationsReadBackOnEveryGrid) {
  const Communicator world = Communicator::world();
  for (const LatticeSize& size : {LatticeSize{7}, {7, 5}, {3, 7, 2, 3}, {43, 41, 39}}) {
    const Geometry whole(size, Communicator::self());
    for (const ProcessGrid grid : grids_for(size)) {
      SCOPED_TRACE(describe(size, grid));
      const ScratchFolder folder;
      const RunFolder run{folder.path()};
      if (world.is_root()) create_directory(run.configurations());
      const Geometry geometry(size, world, grid);
      write(run, geometry, {8, 11});
      write(run, geometry, {11, 12});

      Configurations saved(run.path, world);
      ASSERT_EQ(saved.trajectories(), (std::vector<Index>{8, 9, 10, 11}));
      std::vector<double> across_files(2 * 2 * whole.volume());
      saved.read({2, 4}, across_files.data());
      std::vector<double> expected = gathered(noise(whole, 2, 10));
      const std::vector<double> last = gathered(noise(whole, 2, 11));
      expected.insert(expected.end(), last.begin(), last.end());
      EXPECT_TRUE(across_files == expected);
      Field field(geometry, 2);
      saved.read(3, field);
      EXPECT_TRUE(gathered(field) == last);
      EXPECT_EQ(checksum_of(field), checksum_of(last));
    }
  }
}

TEST(Checksums, AreSplitMix64OfZeros) {
  // The generator's first output from the seed 0.
  EXPECT_EQ(checksum_of(std::vector<Index>{0}), 0xE220A8397B1DCDAFU);
}

TEST(Checksums, SeeEveryBitAndEverySwapAndAddUpFromPieces) {
  std::vector<Index> values(37);
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = std::bit_cast<Index>(std::sin(static_cast<double>(i)));
  const Checksum intact = checksum_of(values);
  for (std::size_t i = 1; i < values.size(); ++i) {
    const std::span<const Index> all(values);
    EXPECT_EQ(checksum_of(all.first(i)) + checksum_of(all.subspan(i), i), intact);
    std::vector<Index> changed = values;
    std::swap(changed[i], changed[i - 1]);
    EXPECT_NE(checksum_of(changed), intact);
    for (int bit = 0; bit < 64; ++bit) {
      changed = values;
      changed[i] ^= Index{1} << bit;
      EXPECT_NE(checksum_of(changed), intact);
    }
  }
}

}  // namespace
}  // namespace leapfield
