// The entry point of every test program: GoogleTest inside an MPI session.
#include <gtest/gtest.h>

#include "lattice/communicator.hpp"

int main(int argc, char** argv) {
  const leapfield::MpiSession session;
  if (!leapfield::Communicator::world().is_root()) GTEST_FLAG_SET(brief, true);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
