"""The standard skeleton on one rig: what is stored of it, how it fits, and which bones we drive."""
