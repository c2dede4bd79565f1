from ...basics.vectors cimport *
