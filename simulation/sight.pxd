from ..basics.vectors cimport *
from ..perception.senses.sensor cimport in_frame_of
from ..perception.senses.vision cimport in_field
