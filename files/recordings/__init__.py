"""Works out how a recorder has laid out its tracks: which columns hold what, in which units, and which way is up."""
