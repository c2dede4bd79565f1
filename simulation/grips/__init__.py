"""How hands take and hold props: where on the mesh, how the fingers close, and how the arms keep to that."""
