leapfield_tests(updates LINK leapfield_sampler leapfield_statistics RANKS 2 3 4 5 6)
