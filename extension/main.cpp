// leapfield with one more potential and two more observables.
#include "observables.hpp"
#include "sinh_gordon.hpp"

int main(int argc, char** argv) {
  leapfield::add_model(sinh_gordon_model());
  leapfield::add_observable(leapfield::site_average("vertex", vertex));
  leapfield::add_observable(leapfield::site_average("hopping", hopping));
  return leapfield::run_program(argc, argv);
}
