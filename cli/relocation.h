// Put before each module of a zip. Cython looks for our other modules under the name by which they were compiled, but
// Blender puts an extension under a longer one, which depends on where it is installed.
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <string.h>

namespace relocation {

static const char PACKAGE[] = "ava_perception.";
static PyObject *prefix;  // What comes before the package's own name.

inline PyObject *new_module(PyObject *name) {
    PyObject *parts = PyObject_CallMethod(name, "rpartition", "s", PACKAGE);
    prefix = parts ? PySequence_GetItem(parts, 0) : nullptr;
    Py_XDECREF(parts);
    return prefix ? PyModule_NewObject(name) : nullptr;
}

inline PyObject *look_up(PyObject *(*find)(PyObject *), const char *name) {
    if (!name) return nullptr;
    bool is_ours = prefix && !strncmp(name, PACKAGE, strlen(PACKAGE));
    PyObject *whole = is_ours ? PyUnicode_FromFormat("%U%s", prefix, name) : PyUnicode_FromString(name);
    PyObject *module = whole ? find(whole) : nullptr;
    Py_XDECREF(whole);
    return module;
}

}  // namespace relocation

#define PyModule_NewObject(name) relocation::new_module(name)
#define PyImport_ImportModule(name) relocation::look_up(PyImport_Import, name)
#define PyImport_GetModule(name) relocation::look_up(PyImport_GetModule, PyUnicode_AsUTF8AndSize(name, nullptr))
