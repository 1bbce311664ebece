// The leapfield program.
#include "cli/program.hpp"

int main(int argc, char** argv) { return leapfield::run_program(argc, argv); }
