// All that a program needs to add potentials and observables of its own. docs/extending.md shows how.
#pragma once

#include "actions/formula/vectorise.hpp"
#include "actions/model.hpp"
#include "cli/program.hpp"
#include "observables/field_observable.hpp"
