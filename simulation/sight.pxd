from ..basics.vectors cimport *
from ..perception.senses.sensor cimport Sensor, in_frame_of
from ..perception.senses.vision cimport in_field
