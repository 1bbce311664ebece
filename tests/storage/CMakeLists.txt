leapfield_tests(storage LINK leapfield_storage RANKS 6)
