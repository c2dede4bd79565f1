"""Recorded tracks, however a recorder has laid them out: which columns hold what, in which units, which way up."""
