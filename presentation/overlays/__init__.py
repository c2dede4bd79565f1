"""Turns a take's records into shapes, and shapes into triangles."""
