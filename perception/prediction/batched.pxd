from ...basics.matrices cimport determinant, inverted, plus
from ...basics.vectors cimport *
