"""A character's own clips as plain data: what each holds, carrying one to another body, and a library to walk by."""
