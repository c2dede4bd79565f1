"""Gaze: the eyes lead, the head, neck and spine follow, and the lids keep up."""
