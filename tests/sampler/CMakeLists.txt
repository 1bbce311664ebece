leapfield_tests(sampler LINK leapfield_tuning RANKS 2 3 4 5 6)
